/* A* over two kinds of place. A lattice, one unit apart, lies along the middle of the narrowest
 * corridor of tiles that the body fits. Walls that ignore the grid each add four turning points,
 * diagonally out from their ends, so that a gap between shapes is found wherever it lies. Every
 * step is checked as a sweep is, and the result is then pulled straight.
 *
 * A short search from the goal comes first. It tells a shut room from a long way, and cheaply. */
#include "content/terrain/route.h"

#include "base/hash.h"
#include "content/terrain/walls.h"

enum {
    PROBE_NODES_MAX = 1024,
    /* Bounds the work where walls are dense. */
    WALL_TESTS_PER_NODE = 128,
    /* Without tiles a unit means little, so the lattice grows with the task. */
    STEPS_WITHOUT_TILES = 32,
    /* How many steps that are out of sight the straightening looks past. */
    LOOK_AHEAD_STEPS = 8,
};
/* Above 1, the search considers far fewer places, and may find a way that much longer. */
#define GREED 1.2

struct node {
    struct point at;
    double cost;
    const struct wall *wall; /* of a turning point */
    uint32_t turn;           /* which one: bit 0 is the end, and bit 1 the side */
    uint32_t parent, slot;
    bool is_done;
};

struct candidate {
    double estimate;
    uint32_t node;
};

struct route_scratch {
    ARRAY(struct node) nodes;
    ARRAY(struct candidate) heap;
    ARRAY(const struct wall *) near;
    ARRAY(struct point) steps;
    uint32_t slots[2 * ROUTE_NODES_MAX]; /* a hash table by place, of node indexes plus 1 */
};

struct search {
    struct route_scratch *scratch;
    const struct terrain *terrain;
    const struct doors *doors;
    struct point goal;
    double radius, spacing, shift;
    uint32_t nodes_max;
    int64_t tests_left;
    bool is_cut_short;
};

static bool is_same(struct point a, struct point b) {
    return a.x == b.x && a.y == b.y;
}

static void heap_push(struct route_scratch *scratch, struct candidate candidate) {
    uint32_t at = scratch->heap.count;
    array_push(&scratch->heap, candidate);
    struct candidate *heap = scratch->heap.at;
    for (; at && heap[(at - 1) / 2].estimate > candidate.estimate; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static uint32_t heap_pop(struct route_scratch *scratch) {
    struct candidate *heap = scratch->heap.at;
    const uint32_t best = heap[0].node;
    const uint32_t count = --scratch->heap.count;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= heap[count].estimate) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return best;
}

static uint32_t find_slot(const struct route_scratch *scratch, struct point at) {
    uint64_t bits[2];
    memcpy(bits, &at, sizeof bits);
    uint32_t slot = hash_scramble(hash_scramble(bits[0]) + bits[1]) % COUNT_OF(scratch->slots);
    while (scratch->slots[slot] && !is_same(scratch->nodes.at[scratch->slots[slot] - 1].at, at))
        slot = (slot + 1) % COUNT_OF(scratch->slots);
    return slot;
}

static bool is_clear(const struct search *search, struct point from, struct point to) {
    struct wall_walk walk;
    wall_walk_start(&walk, &search->terrain->walls, search->doors, from, to, search->radius);
    for (const struct wall *wall; (wall = wall_walk_next(&walk));) {
        if (wall_blocks(wall, from, to, search->radius)) return false;
    }
    return true;
}

/* The furthest, on each axis, that one step goes. */
static double reach(const struct search *search) {
    return search->spacing * 1.5;
}

static bool is_in_reach(const struct search *search, struct point from, struct point to) {
    return greater(fabs(to.x - from.x), fabs(to.y - from.y)) <= reach(search);
}

static bool can_step(struct search *search, struct point from, struct point to) {
    search->tests_left -= search->scratch->near.count;
    if (search->tests_left < 0) search->is_cut_short = true;
    if (search->is_cut_short || !terrain_holds(search->terrain, to)) return false;
    if (!is_in_reach(search, from, to)) return is_clear(search, from, to);
    EACH_POINTER (wall, &search->scratch->near) {
        if (wall_blocks(wall, from, to, search->radius)) return false;
    }
    return true;
}

static void add_node(struct search *search, struct node node) {
    struct route_scratch *scratch = search->scratch;
    if (!scratch->slots[node.slot]) {
        if (scratch->nodes.count >= search->nodes_max) {
            search->is_cut_short = true;
            return;
        }
        array_push(&scratch->nodes, node);
        scratch->slots[node.slot] = scratch->nodes.count;
    }
    const uint32_t index = scratch->slots[node.slot] - 1;
    scratch->nodes.at[index] = node;
    const double wide = fabs(search->goal.x - node.at.x);
    const double tall = fabs(search->goal.y - node.at.y);
    const double left = greater(wide, tall) + (M_SQRT2 - 1) * lesser(wide, tall);
    heap_push(scratch, (struct candidate){node.cost + GREED * left, index});
}

static void offer(struct search *search, uint32_t parent, struct node node) {
    const struct route_scratch *scratch = search->scratch;
    const struct node *from = &scratch->nodes.at[parent];
    node.parent = parent;
    node.cost = from->cost + point_distance(from->at, node.at);
    node.slot = find_slot(scratch, node.at);
    if (scratch->slots[node.slot]) {
        const struct node *known = &scratch->nodes.at[scratch->slots[node.slot] - 1];
        if (known->is_done || known->cost <= node.cost) return;
    }
    if (can_step(search, from->at, node.at)) add_node(search, node);
}

static struct node turning_point(const struct search *search, const struct wall *wall,
                                 uint32_t turn) {
    const double aside = turn & 2U ? search->radius : -search->radius;
    const struct point at = turn & 1U ? wall_offset(wall, wall->b, search->radius, aside)
                                      : wall_offset(wall, wall->a, -search->radius, aside);
    return (struct node){terrain_clamp(search->terrain, at), .wall = wall, .turn = turn};
}

static void offer_lattice(struct search *search, uint32_t index, struct point at) {
    const double column = round(at.x / search->spacing - search->shift) + search->shift;
    const double row = round(at.y / search->spacing - search->shift) + search->shift;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            const struct point next = {(column + x) * search->spacing, (row + y) * search->spacing};
            offer(search, index, (struct node){terrain_clamp(search->terrain, next)});
        }
    }
}

static void expand(struct search *search, uint32_t index) {
    struct route_scratch *scratch = search->scratch;
    const struct node node = scratch->nodes.at[index];
    struct wall_walk walk;
    wall_walk_start(&walk, &search->terrain->walls, search->doors, node.at, node.at,
                    reach(search) + search->radius);
    scratch->near.count = 0;
    for (const struct wall *wall; (wall = wall_walk_next(&walk));) array_push(&scratch->near, wall);

    if (node.wall || is_in_reach(search, node.at, search->goal))
        offer(search, index, (struct node){search->goal});
    offer_lattice(search, index, node.at);
    EACH_POINTER (wall, &scratch->near) {
        for (uint32_t turn = 0; turn < 4 && !wall->is_on_grid; turn++) {
            const struct node next = turning_point(search, wall, turn);
            /* The two ends of a search may be deep in a corridor that the lattice misses. */
            if (index == 0 || is_in_reach(search, node.at, next.at)) offer(search, index, next);
        }
    }
    if (node.wall) offer(search, index, turning_point(search, node.wall, node.turn ^ 1U));
}

/* Leaves the way in `steps`, from the goal back to `from`. */
static enum route_result explore(struct search search, struct point from, struct point goal,
                                 uint32_t nodes_max) {
    struct route_scratch *scratch = search.scratch;
    EACH (node, &scratch->nodes) scratch->slots[node->slot] = 0;
    scratch->nodes.count = scratch->heap.count = scratch->steps.count = 0;
    search.goal = goal;
    search.nodes_max = nodes_max;
    search.tests_left = (int64_t)nodes_max * WALL_TESTS_PER_NODE;
    add_node(&search, (struct node){from, .slot = find_slot(scratch, from)});
    while (scratch->heap.count && !search.is_cut_short) {
        uint32_t index = heap_pop(scratch);
        struct node *node = &scratch->nodes.at[index];
        if (is_same(node->at, goal)) {
            for (; index; index = scratch->nodes.at[index].parent)
                array_push(&scratch->steps, scratch->nodes.at[index].at);
            array_push(&scratch->steps, from);
            return ROUTE_FOUND;
        }
        if (node->is_done) continue;
        node->is_done = true;
        expand(&search, index);
    }
    return search.is_cut_short ? ROUTE_TOO_FAR : ROUTE_UNREACHABLE;
}

/* False if a step that was found backwards is blocked forwards, as for a body in a wall. */
static bool straighten(const struct search *search, struct route *route, bool backwards) {
    struct point *steps = search->scratch->steps.at;
    const uint32_t count = search->scratch->steps.count;
    for (uint32_t i = 0; backwards && i < count / 2; i++) {
        const struct point first = steps[i];
        steps[i] = steps[count - 1 - i];
        steps[count - 1 - i] = first;
    }
    for (uint32_t at = 0; at + 1 < count;) {
        uint32_t seen = at;
        /* The stride grows, so a long leg costs few sweeps. */
        for (uint32_t next = at + 1, missed = 0; missed < LOOK_AHEAD_STEPS;) {
            if (is_clear(search, steps[at], steps[next])) seen = next;
            else missed++;
            if (next == count - 1) break;
            next += 1 + (next - at) / 16;
            if (next >= count) next = count - 1;
        }
        if (seen == at) return false;
        array_push(&route->legs, steps[seen]);
        at = seen;
    }
    return true;
}

static double choose_spacing(const struct search *search, struct point from, struct point to) {
    if (search->terrain->layers.count) return 1;
    double span = point_distance(from, to);
    struct wall_walk walk;
    wall_walk_start(&walk, &search->terrain->walls, search->doors, from, to, search->radius);
    for (const struct wall *wall; (wall = wall_walk_next(&walk));)
        span = greater(span, point_distance(wall->a, wall->b));
    return greater(1, floor(span / STEPS_WITHOUT_TILES));
}

enum route_result route_find(struct route *route, const struct terrain *terrain,
                             const struct doors *doors, struct point from, struct point to,
                             double radius, uint32_t nodes_max) {
    route->legs.count = 0;
    if (!terrain_fits(terrain, doors, to, radius) || terrain_is_solid(terrain, doors, from))
        return ROUTE_BLOCKED;
    struct search search = {
        .terrain = terrain, .doors = doors, .radius = greater(radius, TERRAIN_RADIUS_MIN)};
    if (is_clear(&search, from, to)) {
        array_push(&route->legs, to);
        return ROUTE_FOUND;
    }
    if (!route->scratch) route->scratch = memory_new(1, sizeof *route->scratch);
    search.scratch = route->scratch;
    search.spacing = choose_spacing(&search, from, to);
    search.shift = fmod(ceil(2 * search.radius), 2) / 2;
    if (nodes_max > ROUTE_NODES_MAX) nodes_max = ROUTE_NODES_MAX;

    if (terrain_fits(terrain, doors, from, radius)) {
        const enum route_result probe =
            explore(search, to, from, nodes_max < PROBE_NODES_MAX ? nodes_max : PROBE_NODES_MAX);
        if (probe == ROUTE_UNREACHABLE) return probe;
        if (probe == ROUTE_FOUND && straighten(&search, route, false)) return probe;
        route->legs.count = 0;
    }
    const enum route_result result = explore(search, from, to, nodes_max);
    if (result == ROUTE_FOUND) straighten(&search, route, true);
    return result;
}

void route_free(struct route *route) {
    array_free(&route->legs);
    if (!route->scratch) return;
    array_free(&route->scratch->nodes);
    array_free(&route->scratch->heap);
    array_free(&route->scratch->near);
    array_free(&route->scratch->steps);
    free(route->scratch);
    route->scratch = NULL;
}
