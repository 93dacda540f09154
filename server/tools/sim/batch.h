/* Fights one bout many times, on several threads. A fight's seed follows from its number, and sums
 * are added up in that order, so the threads change nothing but the speed. */
#pragma once

#include "tools/balance/progress.h"
#include "tools/sim/fight.h"

enum { THREADS_MAX = 256, FIGHTS_MAX = 1000000 };

struct batch {
    uint64_t seed, fights, threads;
    struct progress progress;
    uint64_t fought; /* in earlier bouts */
};

/* Free the tally whether or not this succeeds. */
bool batch_run(struct batch *batch, const struct bout *bout, struct tally *tally,
               struct error *error);
