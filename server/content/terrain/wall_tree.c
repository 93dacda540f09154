/* A bounding volume hierarchy. Unlike a grid, its size follows the number of walls, whatever their
 * lengths and the zone's. */
#include "content/terrain/walls.h"

/* Below the second of these, branches split by count, which takes at most 32 more levels. */
enum { LEAF_WALLS_MAX = 4, SPATIAL_DEPTH_MAX = WALL_TREE_DEPTH_MAX - 34 };

struct builder {
    struct wall *walls;
    ARRAY(struct branch) branches;
};

static void box_add(struct box *box, struct point point) {
    box->low = (struct point){lesser(box->low.x, point.x), lesser(box->low.y, point.y)};
    box->high = (struct point){greater(box->high.x, point.x), greater(box->high.y, point.y)};
}

static struct point middle(struct point a, struct point b) {
    return (struct point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

/* Moves the walls in the lower half of `middles` to the front, and counts them. */
static uint32_t partition(struct wall *walls, uint32_t count, struct box middles) {
    const bool by_x = middles.high.x - middles.low.x > middles.high.y - middles.low.y;
    const struct point split = middle(middles.low, middles.high);
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct wall wall = walls[i];
        const struct point at = middle(wall.a, wall.b);
        if (by_x ? at.x >= split.x : at.y >= split.y) continue;
        walls[i] = walls[lower];
        walls[lower++] = wall;
    }
    return lower;
}

static void build(struct builder *builder, uint32_t index, uint32_t first, uint32_t count,
                  int depth) {
    struct wall *walls = builder->walls + first;
    struct box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    struct box middles = box;
    for (uint32_t i = 0; i < count; i++) {
        box_add(&box, walls[i].a);
        box_add(&box, walls[i].b);
        box_add(&middles, middle(walls[i].a, walls[i].b));
    }
    array_reach(&builder->branches, index);
    builder->branches.at[index] = (struct branch){box, first, count};
    if (count <= LEAF_WALLS_MAX) return;

    uint32_t lower = depth < SPATIAL_DEPTH_MAX ? partition(walls, count, middles) : 0;
    if (lower == 0 || lower == count) lower = count / 2;
    const uint32_t child = builder->branches.count;
    array_reach(&builder->branches, child + 1);
    builder->branches.at[index] = (struct branch){box, child, 0};
    build(builder, child, first, lower, depth + 1);
    build(builder, child + 1, first + lower, count - lower, depth + 1);
}

struct wall_tree wall_tree_make(struct arena *arena, struct wall *walls, uint32_t count) {
    if (!count) return (struct wall_tree){0};
    struct builder builder = {.walls = walls};
    build(&builder, 0, 0, count, 0);
    const struct wall_tree tree = {
        arena_copy(arena, walls, count * sizeof *walls),
        arena_copy(arena, builder.branches.at, builder.branches.count * sizeof(struct branch))};
    array_free(&builder.branches);
    return tree;
}

void wall_walk_start(struct wall_walk *walk, const struct wall_tree *tree,
                     const struct doors *doors, struct point from, struct point to, double margin) {
    walk->tree = tree;
    walk->doors = doors;
    walk->from = from;
    walk->way = vector_between(from, to);
    walk->margin = margin + TERRAIN_TOLERANCE;
    walk->share = 1;
    walk->next = walk->end = walk->pending[0] = 0;
    walk->depth = tree->branches != NULL;
}

/* A line misses a box only if x, y or the line's own normal separates them. */
static bool meets(const struct wall_walk *walk, struct point a, struct point b) {
    const struct point half = {walk->way.x * walk->share / 2, walk->way.y * walk->share / 2};
    const struct point apart = vector_between(vector_step(walk->from, half, 1), middle(a, b));
    const double wide = fabs(b.x - a.x) / 2 + walk->margin;
    const double tall = fabs(b.y - a.y) / 2 + walk->margin;
    return fabs(apart.x) <= wide + fabs(half.x) && fabs(apart.y) <= tall + fabs(half.y) &&
           fabs(vector_cross(half, apart)) <= wide * fabs(half.y) + tall * fabs(half.x);
}

const struct wall *wall_walk_next(struct wall_walk *walk) {
    for (;;) {
        while (walk->next < walk->end) {
            const struct wall *wall = &walk->tree->walls[walk->next++];
            if (meets(walk, wall->a, wall->b) && !doors_is_open(walk->doors, wall->door))
                return wall;
        }
        if (!walk->depth) return NULL;
        const struct branch *branch = &walk->tree->branches[walk->pending[--walk->depth]];
        if (!meets(walk, branch->box.low, branch->box.high)) continue;
        if (branch->count) {
            walk->next = branch->first;
            walk->end = branch->first + branch->count;
            continue;
        }
        /* The nearer child first: a hit there shortens the line. */
        const struct branch *children = &walk->tree->branches[branch->first];
        const bool backwards =
            vector_dot(walk->way, vector_between(children[0].box.low, children[1].box.low)) < 0;
        walk->pending[walk->depth++] = branch->first + !backwards;
        walk->pending[walk->depth++] = branch->first + backwards;
    }
}
