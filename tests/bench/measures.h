/* What is measured, and the target for each. docs/performance.md gives the method in full. */
#pragma once

#include <stddef.h>

#include "rig.h"

enum bound { BOUND_AT_MOST, BOUND_AT_LEAST, BOUND_UNDER, BOUND_NONE };

/* What the target is for: questd's own figure, that over the floor's, or that less the floor's. */
enum score { SCORE_OWN, SCORE_RATIO, SCORE_EXCESS };

/* How many rounds take it: all; one if --quick; one; one if asked for. */
enum pace { PACE_USUAL, PACE_SLOW, PACE_ONCE, PACE_SOAK };

enum { NOTE_BYTES = 120 };

struct sample {
    double questd, floor;
    struct {
        double questd, floor;
    } second;              /* for the next measure, if that has no `take` */
    char note[NOTE_BYTES]; /* what a reader needs to judge the figures */
};

struct measure {
    const char *key, *unit;
    /* One round, on new servers or worlds, each timed for `seconds` or a multiple of it. */
    struct sample (*take)(const struct rig *rig, double seconds);
    double target;
    enum bound bound;
    enum score score;
    enum pace pace;
    const char *rival; /* for those in the plot, what the floor is */
    bool needs_disk, needs_colyseus;
};

enum { MEASURE_COUNT = 39 };

extern const struct measure measures[MEASURE_COUNT];
