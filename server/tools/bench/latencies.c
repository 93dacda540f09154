#include "tools/bench/latencies.h"

#include <math.h>

#define BUCKETS_PER_E_FOLD 100.0

void latencies_add(struct latencies *latencies, double seconds) {
    const double bucket = ceil(log(fmax(1, seconds * 1e6)) * BUCKETS_PER_E_FOLD);
    latencies->buckets[(uint32_t)fmin(bucket, LATENCY_BUCKETS - 1)]++;
    latencies->count++;
    latencies->longest_ms = fmax(latencies->longest_ms, seconds * 1000);
}

double latencies_percentile_ms(const struct latencies *latencies, double share) {
    const double rank = ceil(share * (double)latencies->count);
    uint64_t passed = 0;
    for (uint32_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        passed += latencies->buckets[bucket];
        if ((double)passed >= rank)
            return fmin(exp(bucket / BUCKETS_PER_E_FOLD) / 1000, latencies->longest_ms);
    }
    return latencies->longest_ms;
}
