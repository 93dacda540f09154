#include "game/monsters/encounters.h"

#include "base/number.h"
#include "base/text.h"
#include "game/alarms.h"
#include "game/logic/hooks.h"
#include "game/scene.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

enum { REVIEW_MS = 250, INDEX_BITS = 32 };

static struct encounter *state_of(const struct zone *zone, const struct encounter_def *def) {
    return &zone->encounters[def - zone->def->encounters.at];
}

static void review_in(struct world *world, const struct zone *zone, const struct encounter_def *def,
                      int64_t delay_ms) {
    const uint64_t key =
        (uint64_t)zone->index << INDEX_BITS | (uint64_t)(def - zone->def->encounters.at);
    alarm_set(world, NULL, &state_of(zone, def)->review, world->now_ms + delay_ms, ALARM_ENCOUNTER,
              key);
}

static bool is_member(const struct actor *actor, const struct zone *zone,
                      const struct encounter_def *def) {
    return actor->spawn && actor->spawn->encounter == def && actor->home == zone;
}

static void run(struct world *world, const struct zone *zone, const struct encounter_def *def,
                const struct script *script, actor_id player) {
    struct actor *first = NULL;
    EACH_POINTER (actor, &zone->actors) {
        if (is_member(actor, zone, def) &&
            (!first || text_equal(actor->spawn->id, def->spawns.at[0])))
            first = actor;
    }
    if (!first) return;
    struct act act = {.scene = scene_of(world, first), .origin = &zone->def->is};
    if (player) act.scene.roles[ROLE_TARGET] = participant_by_id(world, first, player);
    moments_defer(&act, script);
}

void encounters_note_fight(struct world *world, struct actor *monster, const struct actor *enemy) {
    const struct encounter_def *def = monster->spawn->encounter;
    if (monster->zone != monster->home || !(actor_is_character(enemy) || enemy->serves_player))
        return;
    struct encounter *encounter = state_of(monster->zone, def);
    const actor_id player = enemy->master ? enemy->master : enemy->id;
    array_remove_value(&encounter->players, player);
    array_push(&encounter->players, player);
    if (encounter->is_on) return;
    encounter->is_on = true;
    encounter->attended_ms = world->now_ms;
    review_in(world, monster->zone, def, REVIEW_MS);
    run(world, monster->zone, def, &def->on_start, player);
}

bool encounters_note_death(struct world *world, const struct actor *monster) {
    const struct encounter_def *def = monster->spawn ? monster->spawn->encounter : NULL;
    if (!def || monster->zone != monster->home) return false;
    struct encounter *encounter = state_of(monster->zone, def);
    if (!encounter->is_on) encounter->attended_ms = world->now_ms;
    encounter->is_on = true;
    review_in(world, monster->zone, def, 0);
    return true;
}

/* One that respawns in the same zone is out of the fight, until it joins again. */
static void forget_the_dead(const struct world *world, struct encounter *encounter) {
    for (uint32_t i = encounter->players.count; i--;) {
        const struct actor *player = actor_find(world, encounter->players.at[i]);
        if (player && player->dead && !player->downed) array_remove(&encounter->players, i);
    }
}

static bool is_attended(const struct world *world, const struct zone *zone,
                        const struct encounter_def *def) {
    EACH (id, &state_of(zone, def)->players) {
        const struct actor *player = actor_find(world, *id);
        if (player && player->zone == zone && !player->dead &&
            (!def->site || outline_contains(&def->site->outline, actor_position(world, player))))
            return true;
    }
    return false;
}

static void stop(struct world *world, struct encounter *encounter) {
    alarm_clear(world, &encounter->review);
    array_free(&encounter->players);
    encounter->is_on = false;
}

static void reset(struct world *world, struct zone *zone, const struct encounter_def *def) {
    ARRAY(struct actor *) members = {0};
    EACH_POINTER (actor, &zone->actors) {
        if (is_member(actor, zone, def)) array_push(&members, actor);
    }
    EACH_POINTER (member, &members) {
        actor_spawn(world, zone, member->spawn);
        actor_destroy(world, member);
    }
    array_free(&members);
    run(world, zone, def, &def->on_reset, 0);
}

/* All come back together or none does, or the first one back could be killed for another win. */
static void win(struct world *world, const struct zone *zone, const struct encounter_def *def) {
    int64_t delay_ms = 0;
    EACH (spawn, &zone->def->spawns) {
        if (spawn->encounter == def)
            delay_ms = whole_max(delay_ms, spawn->respawn_ms ? spawn->respawn_ms : FOREVER);
    }
    EACH_POINTER (actor, &zone->actors) {
        if (is_member(actor, zone, def) && delay_ms != FOREVER)
            alarm_set(world, actor, &actor->respawn, world->now_ms + delay_ms, ALARM_RESPAWN, 0);
    }
    run(world, zone, def, &def->on_win, 0);
}

void encounters_on_review(struct world *world, uint64_t key) {
    struct zone *zone = world->zones.at[key >> INDEX_BITS];
    const struct encounter_def *def = &zone->def->encounters.at[(uint32_t)key];
    struct encounter *encounter = state_of(zone, def);
    bool is_won = true;
    EACH_POINTER (actor, &zone->actors)
        is_won &= !is_member(actor, zone, def) || (actor->dead && !actor->downed);
    forget_the_dead(world, encounter);
    const bool is_there = is_attended(world, zone, def);
    if (is_there) encounter->attended_ms = world->now_ms;
    if (!is_won && (is_there || world->now_ms - encounter->attended_ms < def->patience_ms)) {
        review_in(world, zone, def, REVIEW_MS);
        return;
    }
    stop(world, encounter);
    if (is_won) win(world, zone, def);
    else reset(world, zone, def);
}

void encounters_resume(struct world *world, struct zone *zone, const struct encounter_def *def,
                       const struct encounter *was) {
    struct encounter *encounter = state_of(zone, def);
    encounter->is_on = true;
    encounter->attended_ms = was->attended_ms;
    EACH (player, &was->players) array_push(&encounter->players, *player);
    review_in(world, zone, def, REVIEW_MS);
}

void encounters_clear(struct world *world, struct zone *zone) {
    EACH (def, &zone->def->encounters) stop(world, state_of(zone, def));
}
