/* Any number of waits in fixed memory, each kept to within 1%. A zeroed set is empty. */
#pragma once

#include <stdint.h>

/* From a microsecond to over an hour. */
enum { LATENCY_BUCKETS = 2240 };

struct latencies {
    uint64_t count, buckets[LATENCY_BUCKETS];
    double longest_ms;
};

void latencies_add(struct latencies *latencies, double seconds);
/* The wait that this share of them did not exceed; 0 if there are none. */
double latencies_percentile_ms(const struct latencies *latencies, double share);
