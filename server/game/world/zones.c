#include "game/world/zones.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/monsters/rousing.h"
#include "game/space/projectiles.h"
#include "game/space/volumes.h"
#include "game/world/doors.h"
#include "game/world/instances.h"

/* Volumes that keep moving an actor into each other slow down after this many steps. */
enum { PROMPT_GENERATIONS = 16 };

struct zone *zone_open(struct world *world, const struct zone_def *def) {
    struct zone *zone = memory_new(1, sizeof *zone);
    *zone = (struct zone){.def = def,
                          .index = world->zones.count,
                          .actor_grid.cell_size = def->cell_size,
                          .thing_grid.cell_size = fmax(def->view_radius, def->cell_size),
                          .reviewed_ms = -SWEEP_MS};
    zone->encounters = memory_new(def->encounters.count, sizeof *zone->encounters);
    doors_reset(zone);
    array_push(&world->zones, zone);
    return zone;
}

void zone_free(struct zone *zone) {
    array_free(&zone->actors);
    array_free(&zone->volumes);
    array_free(&zone->players);
    array_free(&zone->admitted);
    array_free(&zone->hosts);
    for (uint32_t i = 0; i < zone->def->encounters.count; i++)
        array_free(&zone->encounters[i].players);
    free(zone->encounters);
    grid_free(&zone->actor_grid);
    grid_free(&zone->thing_grid);
    free(zone->variables);
    free(zone);
}

void zone_stir(struct world *world, struct zone *zone) {
    zone->upsets++;
    zone_note_leg(world, zone);
}

void zone_note_leg(struct world *world, struct zone *zone) {
    zone->layout++;
    world->layout++;
    if (!zone->volumes.count) return;
    const bool is_paced = zone->moving || world->generation > PROMPT_GENERATIONS;
    const int64_t due_ms = whole_max(world->now_ms, is_paced ? zone->reviewed_ms + SWEEP_MS : 0);
    if (!zone->review.set || zone->review.at_ms > due_ms)
        alarm_set(world, NULL, &zone->review, due_ms, ALARM_ZONE_REVIEW, zone->index);
}

void zone_join(struct world *world, struct actor *actor) {
    struct zone *zone = actor->zone;
    actor->zone_position = zone->actors.count;
    array_push(&zone->actors, actor);
    zone->hidden += actor->is_hidden;
    world->restless += actor->is_hidden;
    world->hidings += actor->is_hidden;
    zone->rousable += rousing_counts(actor);
    if (actor_is_character(actor)) {
        array_push(&zone->players, actor);
        world->has_strays |= zone->is_elsewhere;
        instances_note_players(world, zone);
    }
    grid_put(&zone->actor_grid, &actor->spot, actor->pos);
    zone->widest_body = fmax(zone->widest_body, actor->def->radius);
    projectiles_notice(world, actor);
    volumes_notice_arrival(world, actor);
    zone_stir(world, zone);
}

void zone_quit(struct world *world, struct actor *actor) {
    struct zone *zone = actor->zone;
    struct actor *last = zone->actors.at[--zone->actors.count];
    zone->actors.at[actor->zone_position] = last;
    last->zone_position = actor->zone_position;
    grid_remove(&zone->actor_grid, &actor->spot);
    zone->hidden -= actor->is_hidden;
    world->restless -= actor->is_hidden;
    world->hidings += actor->is_hidden;
    zone->rousable -= rousing_counts(actor);
    if (actor_is_character(actor)) {
        array_remove_value(&zone->players, actor);
        instances_note_players(world, zone);
    }
    zone_stir(world, zone);
}

void zone_search(struct world *world, const struct zone *zone, struct point a, struct point b,
                 double margin) {
    const double tolerance = 1e-6; /* the most that a comparison allows */
    margin += tolerance + (zone->moving ? 2 * zone_slack(zone) : 0);
    const struct point low = {(a.x < b.x ? a.x : b.x) - margin, (a.y < b.y ? a.y : b.y) - margin};
    const struct point high = {(a.x < b.x ? b.x : a.x) + margin, (a.y < b.y ? b.y : a.y) + margin};
    grid_search(&zone->actor_grid, low, high, &world->nearby);
    /* In a wide world they are not in the cache, and this way their misses overlap. */
    EACH_POINTER (spot, &world->nearby) {
        const struct actor *actor = actor_of_spot(spot);
        __builtin_prefetch(actor);
        __builtin_prefetch(&actor->pos);
        __builtin_prefetch(&actor->motion.arrival);
    }
}
