/* Areas, and the things that abilities put into a zone. */
#pragma once

#include "content/definitions/core.h"

enum area_shape {
    AREA_CIRCLE,
    AREA_CONE,
    AREA_LINE,
    AREA_CHAIN,
    AREA_PARTY,
    AREA_ZONE,
    AREA_WORLD
};
extern const char *const area_shape_names[];
enum side { SIDE_ENEMY, SIDE_ALLY, SIDE_ANY };
extern const char *const side_names[];

/* Whom something affects, as its owner sees them. */
struct sieve {
    enum side side;
    bool self, dead, through_walls;
    const struct formula *filter;
};

struct area_def {
    enum area_shape shape;
    const struct formula *radius, *angle, *length, *width;
    struct sieve sieve;
};

struct projectile_def {
    struct definition is;
    const struct formula *speed, *range, *pierce, *curve, *homing;
    double radius;
    struct sieve sieve;
    bool only_target;
    struct script on_hit, on_end;
};

struct volume_def {
    struct definition is;
    struct area_def area;
    const struct formula *duration, *period;
    int64_t triggers;
    const struct effect_def *effect;
    struct script on_enter, on_tick, on_leave, on_end;
    enum visibility visible;
};
