#include "game/world/presence.h"

#include "base/number.h"
#include "game/actions/actions.h"
#include "game/combat/casting.h"
#include "game/combat/cooldowns.h"
#include "game/combat/effects.h"
#include "game/items/bag.h"
#include "game/items/wallet.h"
#include "game/quests/quests.h"
#include "game/scene.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/movement.h"

static struct actor *actor_new(struct world *world, actor_id id, const struct actor_def *def) {
    const struct content *content = world->content;
    struct actor *actor = memory_new(1, sizeof *actor);
    *actor = (struct actor){
        .id = id,
        .def = def,
        .paused_ms = world->now_ms,
        .paused_wall_ms = world_wall_ms(world),
        .values = memory_new(content->values.count, sizeof *actor->values),
        .stale = memory_new(values_stale_words(content), sizeof *actor->stale),
        .regeneration = memory_new(content->pools.count, sizeof *actor->regeneration),
        .allocated = memory_new(content->stats.count, sizeof *actor->allocated),
        .equipment = memory_new(content->slots.count, sizeof *actor->equipment),
        .wallet = memory_new(content->currencies.count, sizeof *actor->wallet),
    };
    actor->values[VALUE_LEVEL] = (double)def->level;
    pools_refill(world, actor);
    values_mark_all_stale(world, actor);
    id_map_put(&world->actors, id, actor);
    return actor;
}

void actor_free(struct actor *actor) {
    EACH (effect, &actor->effects) capture_release(effect->capture);
    EACH (quest, &actor->quests) free(quest->progress);
    EACH_POINTER (timeline, &actor->timelines) timeline_free(timeline);
    array_free(&actor->effects);
    array_free(&actor->diminished);
    array_free(&actor->cooldowns);
    array_free(&actor->attackers);
    array_free(&actor->items);
    array_free(&actor->quests);
    array_free(&actor->timelines);
    free(actor->values);
    free(actor->stale);
    free(actor->regeneration);
    free(actor->allocated);
    free(actor->equipment);
    free(actor->wallet);
    free(actor->name);
    free(actor);
}

static void join_zone(struct world *world, struct actor *actor) {
    struct zone *zone = zone_of(world, actor);
    actor->zone_position = zone->actors.count;
    array_push(&zone->actors, actor);
    zone->layout++;
}

static void quit_zone(struct world *world, const struct actor *actor) {
    struct zone *zone = zone_of(world, actor);
    struct actor *last = zone->actors.at[--zone->actors.count];
    zone->actors.at[actor->zone_position] = last;
    last->zone_position = actor->zone_position;
    zone->layout++;
}

void actor_change_zone(struct world *world, struct actor *actor, const struct zone_def *zone) {
    if (zone == actor->zone) return;
    if (actor->present) quit_zone(world, actor);
    actor->zone = zone;
    if (actor->present) join_zone(world, actor);
    touch(world, actor, CHANGE_ZONE, VISIBLE_PUBLIC);
}

/* Sets each alarm anew, which also puts it in the timer queue or takes it out. */
static void retime(struct world *world, struct actor *actor, struct retiming retiming) {
    effects_retime(world, actor, retiming);
    cooldowns_retime(world, actor, retiming);
    pools_retime(world, actor, retiming);
    alarm_shift(world, actor, &actor->respawn, retiming.shift_ms, ALARM_RESPAWN, 0);
    alarm_shift(world, actor, &actor->quest_review, retiming.shift_ms, ALARM_QUEST_REVIEW, 0);
}

void character_catch_up(struct world *world, struct actor *actor) {
    const int64_t away_ms = world_wall_ms(world) - actor->paused_wall_ms;
    if (away_ms <= 0) return;
    actor->paused_wall_ms += away_ms;
    retime(world, actor, (struct retiming){.away_ms = away_ms});
}

void character_enter(struct world *world, struct actor *actor) {
    world_begin_step(world);
    character_catch_up(world, actor);
    actor->present = true;
    join_zone(world, actor);
    retime(world, actor, (struct retiming){.shift_ms = world->now_ms - actor->paused_ms});
    levels_add_xp(world, actor, 0);
}

void character_leave(struct world *world, struct actor *actor) {
    casting_cancel(world, actor);
    actions_cancel_waiting(world, actor);
    movement_stop(world, actor);
    array_free(&actor->attackers);
    quit_zone(world, actor);
    actor->present = false;
    actor->paused_ms = world->now_ms;
    actor->paused_wall_ms = world_wall_ms(world);
    retime(world, actor, (struct retiming){0});
    touch(world, actor, CHANGE_LEFT, VISIBLE_PUBLIC);
}

void actor_destroy(struct world *world, struct actor *actor) {
    if (actor->present) character_leave(world, actor);
    id_map_remove(&world->actors, actor->id);
    actor_free(actor);
}

void actor_spawn(struct world *world, const struct zone_def *zone, const struct spawn_def *spawn) {
    struct actor *actor = actor_new(world, world_new_id(world), spawn->actor);
    actor->spawn = spawn;
    actor->home = actor->zone = zone;
    actor->pos = spawn->pos.at;
    if (spawn->level) actor->values[VALUE_LEVEL] = (double)spawn->level;
    actor->present = true;
    join_zone(world, actor);
    values_settle(world, actor);
}

struct actor *character_blank(struct world *world, actor_id id, uint64_t account, const char *name,
                              const struct actor_def *class) {
    struct actor *actor = actor_new(world, id, class);
    actor->account = account;
    actor->name = memory_copy_text(name);
    actor->zone = world->content->game.start.zone;
    actor->pos = world->content->game.start.pos.at;
    return actor;
}

struct actor *character_create(struct world *world, uint64_t account, const char *name,
                               const struct actor_def *class) {
    world_begin_step(world);
    struct actor *actor = character_blank(world, world_new_id(world), account, name, class);
    values_settle(world, actor);
    const struct scene scene = scene_of(world, actor);
    EACH (item, &class->items) {
        if (world->work_left > 0)
            bag_give(world, actor, item->of, number_to_count(formula_value(item->formula, &scene)));
    }
    EACH (money, &class->wallet)
        wallet_add(world, actor, money->of, number_to_count(formula_value(money->formula, &scene)));
    touch(world, actor, CHANGE_IDENTITY, VISIBLE_PUBLIC);
    return actor;
}

void character_restored(struct world *world, struct actor *actor) {
    world_begin_step(world);
    if (!zone_contains(actor->zone, actor->pos)) {
        actor->zone = world->content->game.start.zone;
        actor->pos = world->content->game.start.pos.at;
    }
    bag_refit(world, actor);
    quests_restored(world, actor);
    retime(world, actor, (struct retiming){0});
    values_settle(world, actor);
}
