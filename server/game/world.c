#include "game/world.h"

#include <assert.h>

#include "game/abroad/directory.h"
#include "game/alarms.h"
#include "game/battle/ending.h"
#include "game/combat/groups.h"
#include "game/economy/trade.h"
#include "game/items/instances.h"
#include "game/logic/hooks.h"
#include "game/party/party.h"
#include "game/space/things.h"
#include "game/stats/modifiers.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

enum { WARNINGS_MAX = 1000 };

struct world *world_create_empty(const struct content *content, uint64_t seed, struct id_block ids,
                                 int64_t wall_ms) {
    struct world *world = memory_new(1, sizeof *world);
    *world =
        (struct world){.content = content, .random = {seed}, .ids = ids, .wall_offset_ms = wall_ms};
    world->shelves = memory_new(content->stocked_offers, sizeof *world->shelves);
    groups_open(world);
    EACH_POINTER (def, &content->zones) zone_open(world, def);
    return world;
}

struct world *world_create(const struct content *content, uint64_t seed, struct id_block ids,
                           int64_t wall_ms) {
    struct world *world = world_create_empty(content, seed, ids, wall_ms);
    EACH_POINTER (zone, &world->zones) {
        EACH (spawn, &zone->def->spawns) {
            if (zone->def->instanced) break;
            world_begin_step(world);
            actor_spawn(world, zone, spawn);
        }
    }
    hooks_start_game_schedules(world);
    world->changes.count = world->events.count = 0; /* nobody is there to be told */
    return world;
}

static void free_estate(struct estate *estate) {
    if (!estate) return;
    free(estate->variables);
    free(estate->honors[0]);
    free(estate->honors[1]);
    item_list_free(&estate->stash);
    free(estate);
}

static void free_actors(struct world *world) {
    uint32_t cursor = 0;
    for (struct actor *actor = NULL; (actor = id_map_next(&world->actors, &cursor));) {
        fibers_cancel(world, actor);
        trade_release(actor);
    }
    cursor = 0;
    for (struct actor *actor = NULL; (actor = id_map_next(&world->actors, &cursor));)
        actor_free(actor);
    id_map_free(&world->actors);
    cursor = 0;
    for (struct estate *estate = NULL; (estate = id_map_next(&world->estates, &cursor));)
        free_estate(estate);
    id_map_free(&world->estates);
}

void world_destroy(struct world *world) {
    if (!world) return;
    world->is_closing = true;
    moments_free(world);
    free_actors(world);
    parties_free(world);
    directory_free(world);
    things_free(world);
    EACH_POINTER (zone, &world->zones) {
        if (zone->battle) battle_free(world, zone->battle);
    }
    array_free(&world->spare_fields);
    groups_free(world);
    EACH_POINTER (zone, &world->zones) zone_free(zone);
    array_free(&world->zones);
    free(world->variables);
    world_clear_reports(world);
    timers_free(&world->timers);
    id_map_free(&world->warned);
    array_free(&world->contributions);
    free(world->scoped);
    array_free(&world->nearby);
    route_free(&world->route);
    array_free(&world->hit.steps);
    array_free(&world->changes);
    array_free(&world->events);
    array_free(&world->variable_writes);
    array_free(&world->ledger);
    array_free(&world->honor_writes);
    array_free(&world->bulletins);
    array_free(&world->tidings);
    free(world->shelves);
    arena_free(&world->event_texts);
    array_free(&world->faults.reported);
    array_free(&world->faults.messages);
    free(world);
}

struct estate *world_estate(struct world *world, uint64_t account) {
    struct estate *estate = id_map_get(&world->estates, account);
    if (estate) return estate;
    estate = memory_new(1, sizeof *estate);
    estate->account = account;
    id_map_put(&world->estates, account, estate);
    return estate;
}

void world_drop_estate(struct world *world, uint64_t account) {
    struct estate *estate = id_map_get(&world->estates, account);
    id_map_remove(&world->estates, account);
    free_estate(estate);
}

void world_begin_step(struct world *world) {
    world->work_left = STEP_WORK_MAX;
    world->generation = 0;
    world->cause = (struct ledger_cause){"rules"};
}

void world_end_step(struct world *world) {
    moments_flush(world, 0);
}

bool world_advance(struct world *world, int64_t to_ms, uint32_t steps) {
    world_end_step(world);
    for (int64_t due_ms = 0; (due_ms = timers_next_ms(&world->timers)) <= to_ms; steps--) {
        if (!steps || world_is_short_of_ids(world)) return false;
        if (due_ms > world->now_ms) world->now_ms = due_ms;
        world_begin_step(world);
        alarm_fire(world, timers_pop(&world->timers));
        world_end_step(world);
    }
    if (to_ms > world->now_ms) world->now_ms = to_ms;
    return true;
}

void world_clear_reports(struct world *world) {
    world->changes.count = world->events.count = world->variable_writes.count =
        world->ledger.count = world->honor_writes.count = world->bulletins.count =
            world->tidings.count = 0;
    arena_reset(&world->event_texts);
    EACH_POINTER (message, &world->faults.messages) free(message);
    world->faults.messages.count = 0;
}

void world_warn(struct world *world, const char *text) {
    const uint64_t hash = hash_bytes(HASH_START, text, strlen(text));
    if (world->warned.count == WARNINGS_MAX || id_map_get(&world->warned, hash)) return;
    id_map_put(&world->warned, hash, world);
    array_push(&world->faults.messages, memory_copy_text(text));
}

void world_report_limit(struct world *world, enum world_limit limit, const char *culprit) {
    static const char *const consequences[] = {
        [LIMIT_EFFECTS] = "was not applied: the actor bears as many effects as it can",
        [LIMIT_FIBERS] = "was cut off at a wait: the actor has as many waiting lists as it can",
        [LIMIT_THINGS] = "was not made: there are too many, or each keeps making the next",
        [LIMIT_INSTANCES] = "was not entered: the world has as many instances as it can",
        [LIMIT_ELSEWHERE] = "was not set: its zone is on another node",
        [LIMIT_SUMMONS] = "was not summoned: its master has as many summons as it can",
    };
    char *text = memory_format("'%s' %s", culprit, consequences[limit]);
    world_warn(world, text);
    free(text);
}

void world_set_wall(struct world *world, int64_t wall_ms) {
    if (wall_ms > world_wall_ms(world)) world->wall_offset_ms = wall_ms - world->now_ms;
}

uint64_t world_ids_left(const struct world *world) {
    return world->ids.end - world->ids.next + world->spare_ids.end - world->spare_ids.next;
}

uint64_t world_new_id(struct world *world) {
    if (world->ids.next == world->ids.end) {
        world->ids = world->spare_ids;
        world->spare_ids = (struct id_block){0};
    }
    assert(world->ids.next < world->ids.end);
    return world->ids.next++;
}
