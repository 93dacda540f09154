#include "lag.h"

#include <stdlib.h>
#include <string.h>

#define PERCENTILE 0.99

struct lag lag_read(struct server server) {
    static const char bucket[] = "\nquestd_loop_lag_seconds_bucket{le=\"";
    struct lag lag = {0};
    char *metrics = rig_fetch(server.admin_port, "/metrics", NULL);
    for (char *rest = metrics; lag.length < LAG_BUCKETS_MAX && (rest = strstr(rest, bucket));) {
        lag.bounds[lag.length] = strtod(rest + strlen(bucket), &rest);
        lag.counts[lag.length++] = strtod(rest + strlen("\"}"), &rest);
    }
    free(metrics);
    if (lag.length < 2) die("/metrics has no histogram questd_loop_lag_seconds");
    return lag;
}

/* As Prometheus works it out: evenly within a bucket, and no further than the last finite bound. */
double lag_p99_ms(const struct lag *before, const struct lag *after) {
    const uint32_t last = after->length - 1;
    const double rank = PERCENTILE * (after->counts[last] - before->counts[last]);
    if (rank <= 0) die("the server noted no lag at all");
    double low = 0;
    double below = 0;
    for (uint32_t i = 0; i < last; i++) {
        const double within = after->counts[i] - before->counts[i];
        if (within >= rank)
            return 1000 * (low + (after->bounds[i] - low) * (rank - below) / (within - below));
        low = after->bounds[i];
        below = within;
    }
    return 1000 * low;
}
