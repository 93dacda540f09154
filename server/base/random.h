/* The game's generator (SplitMix64): the same seed gives the same draws on every machine. */
#pragma once

#include <stdint.h>

#include "base/hash.h"

struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return hash_scramble(random->state);
}

/* In [0, 1). */
static inline double random_fraction(struct random *random) {
    return (double)(random_next(random) >> 11U) * 0x1p-53;
}

/* In [0, bound). */
static inline uint64_t random_below(struct random *random, uint64_t bound) {
    __extension__ const unsigned __int128 wide = (unsigned __int128)random_next(random) * bound;
    return (uint64_t)(wide >> 64U);
}
