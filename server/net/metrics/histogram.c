#include "net/metrics/histogram.h"

/* Close together up to one tick, where a few milliseconds matter. */
const int64_t histogram_bounds_us[HISTOGRAM_BOUNDS] = {
    500,   1000,   2000,   3000,   4000,   6000,    8000,    10000,   12500,
    15000, 20000,  25000,  30000,  35000,  40000,   45000,   50000,   60000,
    75000, 100000, 150000, 250000, 500000, 1000000, 2500000, 5000000, 10000000};

void histogram_add(struct histogram *histogram, int64_t duration_us) {
    int bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && duration_us > histogram_bounds_us[bucket]) bucket++;
    histogram->counts[bucket]++;
    histogram->sum_us += duration_us;
}
