/* How late questd finishes sending each tick's frames, by its own questd_loop_lag_seconds. */
#pragma once

#include "rig.h"

enum { LAG_BUCKETS_MAX = 64 };

struct lag {
    /* Each count includes those before it. */
    double bounds[LAG_BUCKETS_MAX], counts[LAG_BUCKETS_MAX];
    uint32_t length;
};

struct lag lag_read(struct server server);
/* Of the ticks between two readings. */
double lag_p99_ms(const struct lag *before, const struct lag *after);
