/* What is measured, and the target for each. docs/performance.md gives the method in full. */
#pragma once

#include <stddef.h>

#include "rig.h"

enum bound { BOUND_AT_MOST, BOUND_AT_LEAST, BOUND_UNDER, BOUND_NONE };

struct sample {
    double questd, floor;
    size_t frame_bytes; /* where the floor copies a frame */
};

struct measure {
    const char *key, *unit;
    /* One round, on new servers or worlds, each of which is timed for `seconds`. */
    struct sample (*take)(const struct rig *rig, double seconds);
    double target; /* for questd over the floor or, with no floor, for questd's own figure */
    enum bound bound;
    bool has_floor, needs_disk;
};

enum { MEASURE_COUNT = 16 };

extern const struct measure measures[MEASURE_COUNT];
