/* Shapes in a zone, and who is in them. */
#pragma once

#include "game/logic/runtime.h"

/* A shape with its numbers worked out. */
struct region {
    enum area_shape shape;
    struct point origin;
    double bearing, reach, angle,
        width; /* angles are in radians; `reach` is a radius or a length */
};

struct found {
    struct actor *actor;
    double distance, order;
};

struct finds {
    struct found *at;
    uint32_t count, capacity;
};

enum anchor { AROUND_DEFAULT, AROUND_HOLDER, AROUND_TARGET, AROUND_AIM };
extern const char *const anchor_names[];

/* Where the act is aimed: its point, else its target, else nowhere. */
struct optional_point act_aim(const struct act *act);
/* From the act's holder, who is present, towards its aim; else as the holder faces. */
double act_bearing(const struct act *act);
/* By default a cone or a line starts at the holder, and any other shape is around the aim. */
struct region region_of(const struct act *act, const struct area_def *area, enum anchor around);
/* For a circle, a cone or a line. `distance` is the point's from the origin. */
bool region_contains(const struct region *region, struct point point, double distance);

/* Adds those in a circle, a cone or a line that the sieve admits and passes: the nearest first,
 * then by id. The scene's holder is the owner. */
void area_find(const struct scene *scene, const struct zone *zone, const struct region *region,
               const struct sieve *sieve, struct finds *finds);
/* The same, for any shape. A chain is in the order of its jumps, of which it makes up to `limit`.
 */
void area_search(const struct act *act, const struct area_def *area, enum anchor around,
                 int64_t limit, struct finds *finds);
void finds_sort(struct finds *finds);
