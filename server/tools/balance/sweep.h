/* The values that --sweep goes through. */
#pragma once

#include "tools/cli.h"

enum { SWEEP_POINTS_MAX = 200 };

struct sweep {
    char name[2 * ID_BYTES_MAX]; /* "" for no sweep, which has one point */
    double values[SWEEP_POINTS_MAX];
    uint32_t count;
};

/* Reads NAME=FROM..TO[:STEP] or NAME=A,B,C. `text` may be NULL. False, having said so. */
bool sweep_read(const struct invocation *invocation, const char *text, struct sweep *sweep);
/* Refuses a value that is not a level. */
bool sweep_level(double value, int64_t *level, struct error *error);
/* A finite number, and nothing else. */
bool text_to_number(const char *text, double *number);
