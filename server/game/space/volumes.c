#include "game/space/volumes.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/combat/effects.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/world/movement.h"

/* Units a second: half a unit between two looks. */
#define UNMISSABLE_SPEED_MAX 10.0

static void wake(struct world *world, struct volume *volume) {
    if (!volume->alarm.set || volume->alarm.at_ms > world->now_ms)
        alarm_set(world, NULL, &volume->alarm, world->now_ms, ALARM_VOLUME, volume->thing.id);
}

static int64_t now_of(const struct world *world, const struct volume *volume) {
    return volume->goes_by_turns ? volume->clock_ms : world->now_ms;
}

static struct act act_of_volume(struct world *world, struct actor *owner,
                                const struct volume *volume) {
    struct act act = act_of_thing(world, owner, &volume->cause, &volume->def->is);
    act.aim = (struct optional_point){true, volume->region.origin};
    return act;
}

static struct volume *make(const struct act *act, const struct volume_def *def, enum anchor around,
                           actor_id follows, double amount) {
    struct world *world = act->scene.world;
    struct actor *owner = act_holder(act);
    if (!things_have_room(act, &def->is, owner->volumes.count, VOLUMES_PER_ACTOR_MAX)) return NULL;
    struct volume *volume = memory_new(1, sizeof *volume);
    *volume = (struct volume){.def = def,
                              .follows = follows,
                              .start_ms = actor_now_ms(world, owner),
                              .clock_ms = actor_now_ms(world, owner),
                              .goes_by_turns = owner->battle != NULL,
                              .ends_ms = FOREVER,
                              .cause = cause_of(act, amount)};
    struct act own = act_of_thing(world, owner, &volume->cause, &def->is);
    own.aim = act->aim;
    own.scene.roles[ROLE_TARGET] = act->scene.roles[ROLE_TARGET];
    volume->region = region_of(&own, &def->area, around);
    if (def->duration)
        volume->ends_ms =
            volume->start_ms + number_seconds_to_ms(formula_value(def->duration, &own.scene));
    if (def->period)
        volume->period_ms =
            number_clamp(formula_value(def->period, &own.scene) * 1000, 1, (double)DURATION_MAX_MS);
    thing_add(world, &volume->thing, THING_VOLUME, owner, volume->region.origin,
              hypot(volume->region.reach, volume->region.width / 2));
    volume->thing.visible = def->visible;
    array_push(&owner->volumes, volume->thing.id);
    array_push(&owner->zone->volumes, volume);
    wake(world, volume);
    if (!owner->zone->review.set && !owner->battle)
        alarm_set(world, NULL, &owner->zone->review, world->now_ms + SWEEP_MS, ALARM_ZONE_REVIEW,
                  owner->zone->index);
    return volume;
}

void volume_place(const struct act *act, const struct volume_def *def, enum anchor around,
                  actor_id follows, double amount) {
    make(act, def, around, follows, amount);
}

static void mark_over(struct world *world, struct actor *owner, uint32_t index) {
    struct volume *volume = id_map_get(&world->things, owner->volumes.at[index]);
    volume->is_over = true;
    wake(world, volume);
    array_remove(&owner->volumes, index);
}

void volumes_end(struct world *world, struct actor *owner, const struct volume_def *def) {
    for (uint32_t i = owner->volumes.count; i--;) {
        const struct volume *volume = id_map_get(&world->things, owner->volumes.at[i]);
        if (!def || (volume->def == def && !volume->is_aura)) mark_over(world, owner, i);
    }
}

/* One whose source has a new rank or amount is made anew. */
static bool is_granted(struct world *world, struct actor *actor, const struct volume *aura) {
    for (struct grant_source source = {0}; !actor->dead && sources_next(world, actor, &source);) {
        EACH_POINTER (def, &source.grants->auras) {
            if (def != aura->def) continue;
            const struct scene scene = source_scene(world, actor, &source);
            if (scene.rank == aura->cause.rank && scene.amount == aura->cause.amount) return true;
        }
    }
    return false;
}

static bool has_aura(const struct world *world, const struct actor *actor,
                     const struct volume_def *def) {
    EACH (id, &actor->volumes) {
        const struct volume *volume = id_map_get(&world->things, *id);
        if (volume->is_aura && volume->def == def) return true;
    }
    return false;
}

void volumes_review_auras(struct world *world, struct actor *actor) {
    for (uint32_t i = actor->volumes.count; i--;) {
        const struct volume *volume = id_map_get(&world->things, actor->volumes.at[i]);
        if (volume->is_aura && !is_granted(world, actor, volume)) mark_over(world, actor, i);
    }
    for (struct grant_source source = {0}; !actor->dead && sources_next(world, actor, &source);) {
        EACH_POINTER (def, &source.grants->auras) {
            if (has_aura(world, actor, def)) continue;
            struct act act = {.scene = source_scene(world, actor, &source)};
            if (source.kind == SOURCE_PASSIVE)
                act.scene.traits.ability = (const struct ability_def *)source.def;
            struct volume *aura = make(&act, def, AROUND_HOLDER, actor->id, act.scene.amount);
            if (!aura) continue;
            aura->is_aura = true;
            aura->ends_ms = FOREVER;
        }
    }
}

/* Leaves `finds` empty for one that is over. */
static void look(struct world *world, struct volume *volume, struct finds *finds) {
    const struct actor *followed = actor_find(world, volume->follows);
    if (volume->follows && !(followed && followed->zone == volume->thing.zone))
        volume->is_over = true;
    if (volume->is_over) return;
    if (followed) {
        volume->region.origin = actor_position(world, followed);
        volume->region.bearing = followed->facing;
        thing_move(&volume->thing, volume->region.origin);
    }
    const struct act act = act_of_volume(world, thing_owner(world, &volume->thing), volume);
    area_find(&act.scene, volume->thing.zone, &volume->region, &volume->def->area.sieve, finds);
}

/* Where that id is, or would go, among those inside. */
static uint32_t place_inside(const struct volume *volume, actor_id id) {
    uint32_t low = 0;
    for (uint32_t high = volume->inside.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (volume->inside.at[middle] < id) low = middle + 1;
        else high = middle;
    }
    return low;
}

static bool is_inside(const struct volume *volume, actor_id id) {
    const uint32_t place = place_inside(volume, id);
    return place < volume->inside.count && volume->inside.at[place] == id;
}

void volumes_notice_arrival(struct world *world, struct actor *actor) {
    EACH_POINTER (volume, &actor->zone->volumes) {
        if (!is_inside(volume, actor->id)) continue;
        const uint32_t place = place_inside(volume, actor->id);
        array_remove(&volume->inside, place);
        effects_recall(world, actor, volume->thing.id, NULL);
    }
}

bool volumes_may_miss(const struct actor *actor) {
    return actor->zone->volumes.count && actor->motion.arrival.set &&
           (actor->motion.is_forced || actor->motion.speed > UNMISSABLE_SPEED_MAX);
}

static bool covers(const struct volume *volume, const struct actor *actor, int64_t at_ms) {
    const struct point at = actor_position_at(actor, (double)at_ms);
    return region_contains(&volume->region, at, point_distance(volume->region.origin, at));
}

/* The first millisecond at which the leg is in the volume, or FOREVER. It tries at most SWEEP_MS of
 * those in which the leg is near enough, and then answers with where it got to. */
static int64_t next_entry_ms(const struct world *world, const struct volume *volume,
                             const struct actor *actor) {
    const struct motion *motion = &actor->motion;
    const double length = point_distance(actor->pos, motion->to);
    const struct point way = {(motion->to.x - actor->pos.x) / length,
                              (motion->to.y - actor->pos.y) / length};
    const struct point centre = {volume->region.origin.x - actor->pos.x,
                                 volume->region.origin.y - actor->pos.y};
    const double ahead = centre.x * way.x + centre.y * way.y;
    const double extent = volume->thing.extent;
    if (number_compare(fabs(centre.x * way.y - centre.y * way.x), extent) > 0) return FOREVER;
    const double leg_ms = (double)(motion->arrival.at_ms - motion->start_ms);
    const double near_ms = number_clamp((ahead - extent) / motion->speed * 1000, 0, leg_ms);
    const double far_ms = number_clamp((ahead + extent) / motion->speed * 1000, 0, leg_ms);
    const int64_t first_ms = whole_max(world->now_ms + 1, motion->start_ms + (int64_t)near_ms);
    const int64_t last_ms = motion->start_ms + (int64_t)ceil(far_ms);
    for (int64_t at_ms = first_ms; at_ms <= last_ms; at_ms++) {
        if (at_ms == first_ms + SWEEP_MS || covers(volume, actor, at_ms)) return at_ms;
    }
    return FOREVER;
}

int64_t volumes_catch(struct world *world, const struct actor *actor) {
    int64_t due_ms = FOREVER;
    EACH_POINTER (volume, &actor->zone->volumes) {
        if (volume->follows) continue;
        if (!covers(volume, actor, world->now_ms))
            due_ms = whole_min(due_ms, next_entry_ms(world, volume, actor));
        else if (!is_inside(volume, actor->id)) wake(world, volume);
    }
    return due_ms;
}

void volumes_on_zone_review(struct world *world, uint64_t key) {
    struct zone *zone = world->zones.at[key];
    struct finds finds = {0};
    bool has_filter = false;
    alarm_clear(world, &zone->review);
    zone->reviewed_ms = world->now_ms;
    EACH_POINTER (volume, &zone->volumes) {
        finds.count = 0;
        look(world, volume, &finds);
        bool has_changed = volume->is_over || finds.count != volume->inside.count;
        EACH (found, &finds) has_changed = has_changed || !is_inside(volume, found->actor->id);
        if (has_changed) wake(world, volume);
        has_filter |= volume->def->area.sieve.filter != NULL;
    }
    array_free(&finds);
    if ((has_filter && !zone->battle) || (zone->moving && zone->volumes.count))
        alarm_set(world, NULL, &zone->review, world->now_ms + SWEEP_MS, ALARM_ZONE_REVIEW, key);
}

static void run_on(struct world *world, const struct volume *volume, struct actor *actor,
                   const struct script *script) {
    struct actor *owner = thing_owner(world, &volume->thing);
    if (!owner || !script->count) return;
    struct act act = act_of_volume(world, owner, volume);
    act.scene.roles[ROLE_TARGET] = participant_of(actor);
    act.scene.index = (double)volume->ticks;
    actions_run(&act, script);
}

static void let_out(struct world *world, struct volume *volume, const struct finds *staying) {
    ARRAY(actor_id) leavers = {0};
    bool *stays = memory_new(volume->inside.count, sizeof *stays);
    EACH (found, staying) {
        if (is_inside(volume, found->actor->id))
            stays[place_inside(volume, found->actor->id)] = true;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < volume->inside.count; i++) {
        if (stays[i]) volume->inside.at[kept++] = volume->inside.at[i];
        else array_push(&leavers, volume->inside.at[i]);
    }
    volume->inside.count = kept;
    free(stays);
    EACH (id, &leavers) {
        struct actor *actor = actor_find(world, *id);
        if (!actor) continue;
        effects_recall(world, actor, volume->thing.id, NULL);
        run_on(world, volume, actor, &volume->def->on_leave);
    }
    array_free(&leavers);
}

static void lend_effect(struct world *world, const struct volume *volume, struct actor *actor) {
    const struct act act = act_of_volume(world, thing_owner(world, &volume->thing), volume);
    const struct application application = {volume->def->effect, .stacks = 1, .has_seconds = true,
                                            .seconds = 1, .amount = volume->cause.amount};
    struct effect model;
    if (!effect_prepare(&act, NULL, application, NULL, &model)) return;
    model.lender = volume->thing.id;
    model.ends_ms = FOREVER;
    effects_lend(world, actor, &model);
    effect_release(&model);
}

static void let_in(struct world *world, struct volume *volume, const struct finds *finds) {
    EACH (found, finds) {
        if (volume->is_over || is_inside(volume, found->actor->id)) continue;
        const uint32_t place = place_inside(volume, found->actor->id);
        array_insert(&volume->inside, place, found->actor->id);
        if (volume->def->effect) lend_effect(world, volume, found->actor);
        run_on(world, volume, found->actor, &volume->def->on_enter);
        volume->is_over |= ++volume->entered == volume->def->triggers && !volume->is_aura;
    }
}

void volume_free(struct volume *volume) {
    chain_release(volume->cause.chain);
    array_free(&volume->inside);
    free(volume);
}

static void end(struct world *world, struct volume *volume) {
    struct actor *owner = actor_find_loaded(world, volume->thing.owner);
    if (owner) array_remove_value(&owner->volumes, volume->thing.id);
    array_remove_value(&volume->thing.zone->volumes, volume);
    alarm_clear(world, &volume->alarm);
    let_out(world, volume, &(struct finds){0});
    run_on(world, volume, NULL, &volume->def->on_end);
    thing_remove(world, &volume->thing);
    volume_free(volume);
}

static int64_t next_tick_ms(const struct volume *volume) {
    return volume->period_ms == 0
               ? FOREVER
               : volume->start_ms +
                     (int64_t)number_round((double)(volume->ticks + 1) * volume->period_ms);
}

void volumes_on_alarm(struct world *world, uint64_t key) {
    struct volume *volume = id_map_get(&world->things, key);
    struct finds finds = {0};
    look(world, volume, &finds);
    let_out(world, volume, &finds);
    let_in(world, volume, &finds);
    if (!volume->is_over &&
        next_tick_ms(volume) <= whole_min(now_of(world, volume), volume->ends_ms)) {
        EACH (found, &finds) run_on(world, volume, found->actor, &volume->def->on_tick);
        volume->ticks++;
    }
    array_free(&finds);
    const int64_t due_ms = whole_min(next_tick_ms(volume), volume->ends_ms);
    const bool owes_tick = volume->goes_by_turns &&
                           next_tick_ms(volume) <= whole_min(volume->clock_ms, volume->ends_ms);
    if (volume->is_over || (volume->ends_ms <= now_of(world, volume) && !owes_tick))
        end(world, volume);
    else if (due_ms == FOREVER || (volume->goes_by_turns && !owes_tick))
        alarm_clear(world, &volume->alarm);
    else
        alarm_set(world, NULL, &volume->alarm, owes_tick ? world->now_ms : due_ms, ALARM_VOLUME,
                  key);
}

void volumes_end_turn(struct world *world, const struct actor *owner) {
    EACH (id, &owner->volumes) {
        struct volume *volume = id_map_get(&world->things, *id);
        volume->clock_ms = actor_now_ms(world, owner);
        wake(world, volume);
    }
}
