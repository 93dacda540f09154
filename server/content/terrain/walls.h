/* The inside of a terrain: its walls, in a tree of boxes. Only for this folder. */
#pragma once

#include "content/terrain/terrain.h"

/* A dot product of two directions that is this near to 0 is rounding. */
#define PARALLEL 1e-12

struct box {
    struct point low, high;
};

/* A wall from `a` to `b`; or, in the tree of areas, a polygon with the box from `a` to `b`. */
struct wall {
    struct point a, b;
    uint32_t polygon;
    uint16_t door;
    bool is_on_grid; /* a side of tiles whose corners are whole numbers */
};

/* A leaf has `count` walls from `first`. Otherwise its children are `first` and the next. */
struct branch {
    struct box box;
    uint32_t first, count;
};

struct wall_tree {
    const struct wall *walls;
    const struct branch *branches; /* NULL if there are no walls */
};

struct terrain {
    struct box bounds;
    double span; /* its width and height together */
    LIST(struct terrain_tiles) layers;
    const struct terrain_shape *polygons;
    struct wall_tree walls, areas;
};

/* Reorders `walls`, and copies them. */
struct wall_tree wall_tree_make(struct arena *arena, struct wall *walls, uint32_t count);

enum { WALL_TREE_DEPTH_MAX = 80 };

/* Visits each wall within `margin` of the line from `from` to `from + way * share`, and some that
 * are further. Passes over open doors. `share` may be lowered on the way. */
struct wall_walk {
    const struct wall_tree *tree;
    const struct doors *doors;
    struct point from, way;
    double margin, share;
    uint32_t next, end, depth;
    uint32_t pending[WALL_TREE_DEPTH_MAX];
};

void wall_walk_start(struct wall_walk *walk, const struct wall_tree *tree,
                     const struct doors *doors, struct point from, struct point to, double margin);
/* NULL at the end. */
const struct wall *wall_walk_next(struct wall_walk *walk);

/* How a wall lies, seen from a point. */
struct contact {
    double distance;
    struct point normal; /* from the wall's nearest point */
    bool is_corner;      /* that point is one of its ends */
};

struct contact wall_contact(const struct wall *wall, struct point point);
/* Whether the wall keeps a body from getting all the way. */
bool wall_blocks(const struct wall *wall, struct point from, struct point to, double radius);

static inline struct point vector_between(struct point from, struct point to) {
    return (struct point){to.x - from.x, to.y - from.y};
}

static inline struct point vector_step(struct point from, struct point way, double times) {
    return (struct point){from.x + way.x * times, from.y + way.y * times};
}

static inline double vector_dot(struct point a, struct point b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vector_cross(struct point a, struct point b) {
    return a.x * b.y - a.y * b.x;
}

static inline double vector_length(struct point way) {
    return sqrt(vector_dot(way, way));
}

/* Zero stays zero. */
static inline struct point vector_unit(struct point way) {
    const double length = vector_length(way);
    return length > 0 ? (struct point){way.x / length, way.y / length} : (struct point){0, 0};
}

/* Unlike fmin and fmax, these two compile to one instruction. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline struct point wall_direction(const struct wall *wall) {
    return vector_unit(vector_between(wall->a, wall->b));
}

/* From `point`, `ahead` along the wall and `aside` across it. */
static inline struct point wall_offset(const struct wall *wall, struct point point, double ahead,
                                       double aside) {
    const struct point along = wall_direction(wall);
    return vector_step(vector_step(point, along, ahead), (struct point){-along.y, along.x}, aside);
}

static inline struct point terrain_clamp(const struct terrain *terrain, struct point point) {
    const struct box *bounds = &terrain->bounds;
    return (struct point){lesser(greater(point.x, bounds->low.x), bounds->high.x),
                          lesser(greater(point.y, bounds->low.y), bounds->high.y)};
}

static inline bool terrain_holds(const struct terrain *terrain, struct point point) {
    const struct box *bounds = &terrain->bounds;
    return point.x >= bounds->low.x && point.y >= bounds->low.y && point.x <= bounds->high.x &&
           point.y <= bounds->high.y;
}
