/* Where a zone's walls are, and how round bodies move among them. A terrain never changes, so all
 * instances of a zone share one. Results depend on the arguments alone.
 *
 * A wall is a straight side of a shape, or a whole straight run of the sides of solid tiles. A body
 * may touch a wall. The zone's edge limits a body's centre, not its rim. Every number passed in is
 * finite, and a radius below TERRAIN_RADIUS_MIN counts as that. */
#pragma once

#include <stdbool.h>

#include "base/array.h"
#include "base/point.h"

#define TERRAIN_RADIUS_MIN 0.001
/* An overlap or a gap this small counts as touching. */
#define TERRAIN_TOLERANCE 1e-6

enum { TERRAIN_DOORS_MAX = 256 };

/* Which doors are open. Zeroed, or NULL as an argument, all are shut. */
struct doors {
    uint64_t open[TERRAIN_DOORS_MAX / 64];
};

/* Doors are numbered from 1 to TERRAIN_DOORS_MAX. */
static inline bool doors_is_open(const struct doors *doors, uint32_t door) {
    return doors && door && ((doors->open[(door - 1) / 64] >> ((door - 1) % 64)) & 1U);
}

static inline void doors_set_open(struct doors *doors, uint32_t door, bool is_open) {
    const uint64_t bit = UINT64_C(1) << ((door - 1) % 64);
    uint64_t *word = &doors->open[(door - 1) / 64];
    *word = is_open ? *word | bit : *word & ~bit;
}

struct terrain_tiles {
    struct point origin; /* the top left corner of the first tile */
    uint32_t width, height;
    const bool *solid; /* row by row */
};

struct terrain_shape {
    const struct point *points;
    uint32_t count;
    bool is_closed; /* a polygon, solid inside by the even-odd rule; otherwise a thin line */
    uint32_t door;  /* 0 if it is always solid. Shapes may share a door. */
};

/* Start with the size, the origin and nothing else. */
struct terrain_plan {
    double width, height;
    struct point origin; /* the top left corner */
    ARRAY(struct terrain_tiles) layers;
    ARRAY(struct terrain_shape) shapes;
    struct arena arena; /* for whatever the two arrays point at */
};

void terrain_plan_free(struct terrain_plan *plan);

/* Lasts as long as `arena`, and keeps nothing of the plan. */
const struct terrain *terrain_make(struct arena *arena, const struct terrain_plan *plan);

/* True in a solid tile (which owns its top and left sides), in a polygon, and outside the zone. */
bool terrain_is_solid(const struct terrain *terrain, const struct doors *doors, struct point point);
bool terrain_fits(const struct terrain *terrain, const struct doors *doors, struct point centre,
                  double radius);

struct terrain_hit {
    bool is_blocked;
    double share;        /* of the way, from 0 to 1; 1 if not blocked */
    struct point at;     /* the end of that share */
    struct point normal; /* of length 1, away from the wall; zero if there is none */
};

/* The first wall on a line of no width. Grazing a corner blocks, so nothing passes between two
 * tiles that meet at one. So does starting in a solid. The zone's edge does not. */
struct terrain_hit terrain_trace(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point to);

/* How far a body gets in a straight line. If it fits at `from`, it fits all the way to `at`. One
 * that overlaps a wall can move, but no deeper. One whose centre is in a solid, as after a door
 * shuts on it, needs terrain_nearest_free first. */
struct terrain_hit terrain_sweep(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point to, double radius);

struct terrain_leg {
    struct point to;
    double pace; /* the share of its speed that the body keeps; 0 if it stands still */
};

/* The next straight leg, of at most `length`, of a body that is pushed along `direction`. Call it
 * again from the leg's end. With d the direction at length 1:
 *
 * 1. Each wall that the body touches has a normal n, from its nearest point to the body's centre.
 *    So has each edge of the zone that the centre is on. A corner's normal lies along an axis if
 *    the corner is a radius away on that axis alone, within the tolerance.
 * 2. If d.n >= 0 for them all, the velocity is d.
 * 3. Otherwise it is the longest v = d - (d.n)n, of those with d.n < 0, for which v.m >= 0 for
 *    every normal m. If there is none, or it is shorter than TERRAIN_PACE_MIN, the body stands.
 * 4. The pace is the velocity's length. The leg ends where the body meets another wall or edge, or
 *    where its centre is a quarter of its radius past the end of the wall that it slides on. A
 *    corner is a wall of no length. */
struct terrain_leg terrain_slide(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point direction, double radius,
                                 double length);
#define TERRAIN_PACE_MIN 0.05

/* `wanted` if the body fits there, or else a spot at most `within` away where it does: the nearest
 * beside a straight wall or in a square corner, and a near one elsewhere. The spot may be on the
 * other side of a wall. False if none is found. */
bool terrain_nearest_free(const struct terrain *terrain, const struct doors *doors,
                          struct point wanted, double radius, double within, struct point *spot);
