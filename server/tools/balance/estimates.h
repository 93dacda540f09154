/* Figures from samples, each with a 95% confidence interval. */
#pragma once

#include "tools/balance/sheet.h"

struct sums {
    double sum, squares;
};

static inline void sums_add(struct sums *sums, double value) {
    sums->sum += value;
    sums->squares += value * value;
}

static inline void sums_merge(struct sums *into, struct sums more) {
    into->sum += more.sum;
    into->squares += more.squares;
}

/* Wilson's interval, which holds near 0 and 1 too. */
struct estimate estimate_share(double hits, double tries);
/* Student's interval, for values that are never below 0. Not known for a count of 0. */
struct estimate estimate_mean(struct sums sums, double count);
/* Newcombe's interval, which takes the two as independent. */
struct estimate estimate_change(struct estimate before, struct estimate after);
