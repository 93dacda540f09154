/* Durations, counted in buckets that all histograms share. A zeroed one is empty. */
#pragma once

#include <stdint.h>

enum { HISTOGRAM_BOUNDS = 27 };

/* Each bucket's largest value, rising. */
extern const int64_t histogram_bounds_us[HISTOGRAM_BOUNDS];

struct histogram {
    int64_t counts[HISTOGRAM_BOUNDS + 1]; /* the last is of those above every bound */
    int64_t sum_us;
};

void histogram_add(struct histogram *histogram, int64_t duration_us);
