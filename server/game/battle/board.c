#include "game/battle/board.h"

#include "base/number.h"
#include "game/world/doors.h"
#include "game/world/movement.h"

enum { TAKEN = OUT_OF_REACH - 1, STRAIGHT_STEPS = 4 };

static void measure(const struct battle *battle, struct walk *walk) {
    walk->origin = battle->zone->def->origin.at;
    walk->width = (uint32_t)battle->zone->def->size.at.x;
    walk->height = (uint32_t)battle->zone->def->size.at.y;
}

uint32_t board_cell_at(const struct walk *walk, struct point point) {
    return (uint32_t)number_clamp(point.y - walk->origin.y, 0, walk->height - 1) * walk->width +
           (uint32_t)number_clamp(point.x - walk->origin.x, 0, walk->width - 1);
}

struct point board_middle(const struct walk *walk, uint32_t cell) {
    const uint32_t row = cell / walk->width;
    return (struct point){walk->origin.x + cell % walk->width + 0.5, walk->origin.y + row + 0.5};
}

static bool is_solid(const struct zone *zone, struct point point) {
    return zone->def->terrain && terrain_is_solid(zone->def->terrain, &zone->doors, point);
}

static void mark_taken(const struct battle *battle, const struct actor *but, struct walk *walk) {
    measure(battle, walk);
    memset(walk->steps, 0xff, (size_t)walk->width * walk->height * sizeof *walk->steps);
    EACH_POINTER (combatant, &battle->combatants) {
        const struct actor *other = combatant->actor;
        if (other != but && !other->dead && other->zone == battle->zone)
            walk->steps[board_cell_at(walk, other->pos)] = TAKEN;
    }
}

static bool can_step(const struct zone *zone, struct point from, struct point to) {
    if (!zone->def->terrain) return true;
    const bool cuts_corner = from.x != to.x && from.y != to.y &&
                             (is_solid(zone, (struct point){from.x, to.y}) ||
                              is_solid(zone, (struct point){to.x, from.y}));
    return !cuts_corner && !is_solid(zone, to) && zone_has_sight(zone, from, to);
}

void board_explore(const struct battle *battle, const struct actor *walker, int64_t most_steps,
                   struct walk *walk) {
    static const struct point ways[] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                        {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    mark_taken(battle, walker, walk);
    walk->cells[0] = (uint16_t)board_cell_at(walk, walker->pos);
    walk->steps[walk->cells[0]] = 0;
    walk->count = 1;
    for (uint32_t i = 0; i < walk->count && walk->steps[walk->cells[i]] < most_steps; i++) {
        const uint16_t cell = walk->cells[i];
        const struct point from = board_middle(walk, cell);
        for (size_t way = 0; way < (battle->def->diagonal ? COUNT_OF(ways) : STRAIGHT_STEPS);
             way++) {
            const struct point to = {from.x + ways[way].x, from.y + ways[way].y};
            const uint32_t next = board_cell_at(walk, to);
            const struct point at = {to.x - walk->origin.x, to.y - walk->origin.y};
            if (at.x < 0 || at.y < 0 || at.x > walk->width || at.y > walk->height ||
                walk->steps[next] != OUT_OF_REACH || !can_step(battle->zone, from, to))
                continue;
            walk->steps[next] = (uint16_t)(walk->steps[cell] + 1);
            walk->came_from[next] = cell;
            walk->cells[walk->count++] = (uint16_t)next;
        }
    }
    EACH_POINTER (combatant, &battle->combatants) {
        uint16_t *steps = &walk->steps[board_cell_at(walk, combatant->actor->pos)];
        if (*steps == TAKEN) *steps = OUT_OF_REACH;
    }
}

static void report_way(struct world *world, const struct actor *walker, const struct walk *walk,
                       uint32_t cell) {
    uint16_t way[BATTLE_CELLS_MAX]; /* last first */
    uint32_t length = 0;
    for (; walk->steps[cell]; cell = walk->came_from[cell]) way[length++] = (uint16_t)cell;
    struct buffer text = {0};
    write_array(&text, NULL);
    write_point(&text, NULL, board_middle(walk, cell));
    while (length) write_point(&text, NULL, board_middle(walk, way[--length]));
    write_array_end(&text);
    report_event(world,
                 (struct event){.kind = EVENT_WALKED,
                                .target = walker->id,
                                .parts = arena_copy_text(&world->event_texts, buffer_text(&text))});
    buffer_free(&text);
}

void board_walk(struct world *world, struct actor *walker, const struct walk *walk, uint32_t cell) {
    const struct point to = board_middle(walk, cell);
    report_way(world, walker, walk, cell);
    walker->battle->turn.moves -= walk->steps[cell];
    walker->battle->turn.deeds++;
    movement_face(world, walker,
                  point_bearing(board_middle(walk, walk->came_from[cell]), to, walker->facing));
    movement_place(world, walker, to);
}

struct point board_nearest_free(const struct battle *battle, const struct actor *actor,
                                struct point point) {
    if (!battle->def->grid) return movement_nearest_free(battle->zone, point, actor->def->radius);
    struct walk walk;
    mark_taken(battle, actor, &walk);
    const uint32_t own = board_cell_at(&walk, point);
    struct point best = board_middle(&walk, own);
    if (walk.steps[own] != TAKEN && !is_solid(battle->zone, best)) return best;
    double least = INFINITY;
    for (uint32_t cell = 0; cell < walk.width * walk.height; cell++) {
        const struct point middle = board_middle(&walk, cell);
        if (walk.steps[cell] == TAKEN || point_distance(point, middle) >= least ||
            is_solid(battle->zone, middle))
            continue;
        least = point_distance(point, middle);
        best = middle;
    }
    return best;
}

static bool is_at_post(const struct combatant *combatant, struct point here) {
    return combatant->post.given && point_distance(here, combatant->post.at) == 0;
}

/* Of the cells that are equally near, the one towards where it came from. */
static struct point find_landing(const struct battle *battle, const struct combatant *combatant,
                                 struct point here) {
    const double nudge = 0.001;
    if (combatant->post.given)
        here = point_along(here, point_bearing(here, combatant->post.at, 0), nudge);
    return board_nearest_free(battle, combatant->actor, here);
}

void board_tidy(struct world *world, struct battle *battle) {
    if (!battle->def->grid || battle->tidied_layout == battle->zone->layout) return;
    EACH_POINTER (combatant, &battle->combatants) {
        struct actor *actor = combatant->actor;
        const struct point here = actor_position(world, actor);
        if (actor->dead) combatant->post.given = false;
        /* Whoever stood still keeps its cell, unless a door has closed on it. */
        if (actor->dead || (is_at_post(combatant, here) && !is_solid(battle->zone, here))) continue;
        const struct point place = find_landing(battle, combatant, here);
        combatant->post = (struct optional_point){true, place};
        if (point_distance(here, place) > 0) movement_place(world, actor, place);
    }
    battle->tidied_layout = battle->zone->layout;
}
