#include "game/world.h"

#include <assert.h>

#include "game/alarms.h"
#include "game/stats/modifiers.h"
#include "game/world/presence.h"

struct world *world_create(const struct content *content, uint64_t seed, struct id_block ids,
                           int64_t wall_ms) {
    struct world *world = memory_new(1, sizeof *world);
    *world = (struct world){.content = content,
                            .random = {seed},
                            .ids = ids,
                            .wall_offset_ms = wall_ms,
                            .zones = memory_new(content->zones.count, sizeof *world->zones)};
    EACH_POINTER (zone, &content->zones) {
        EACH (spawn, &zone->spawns) {
            world_begin_step(world);
            actor_spawn(world, zone, spawn);
        }
    }
    world->changes.count = world->events.count = 0; /* nobody is there to be told */
    return world;
}

void world_destroy(struct world *world) {
    if (!world) return;
    uint32_t cursor = 0;
    for (struct actor *actor = NULL; (actor = id_map_next(&world->actors, &cursor));)
        actor_free(actor);
    id_map_free(&world->actors);
    for (uint32_t i = 0; i < world->content->zones.count; i++) array_free(&world->zones[i].actors);
    free(world->zones);
    world_clear_reports(world);
    timers_free(&world->timers);
    array_free(&world->contributions);
    array_free(&world->changes);
    array_free(&world->events);
    arena_free(&world->event_texts);
    array_free(&world->faults.reported);
    array_free(&world->faults.messages);
    free(world);
}

void world_begin_step(struct world *world) {
    world->work_left = STEP_WORK_MAX;
}

bool world_advance(struct world *world, int64_t to_ms, uint32_t steps) {
    for (int64_t due_ms = 0; (due_ms = timers_next_ms(&world->timers)) <= to_ms; steps--) {
        if (!steps || world_is_short_of_ids(world)) return false;
        if (due_ms > world->now_ms) world->now_ms = due_ms;
        world_begin_step(world);
        alarm_fire(world, timers_pop(&world->timers));
    }
    if (to_ms > world->now_ms) world->now_ms = to_ms;
    return true;
}

void world_clear_reports(struct world *world) {
    world->changes.count = world->events.count = 0;
    arena_reset(&world->event_texts);
    EACH_POINTER (message, &world->faults.messages) free(message);
    world->faults.messages.count = 0;
}

void world_report_limit(struct world *world, enum world_limit limit, const char *culprit) {
    static const char *const consequences[] = {
        [LIMIT_WORK] = "starts actions that go too deep or too long; the rest were dropped",
        [LIMIT_EFFECTS] = "was not applied: the actor bears as many effects as it can",
        [LIMIT_TIMELINES] = "was cut off at a wait: the actor has as many waiting lists as it can",
    };
    if (world->limits_reported & (1U << limit)) return;
    world->limits_reported |= 1U << limit;
    array_push(&world->faults.messages, memory_format("'%s' %s", culprit, consequences[limit]));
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
