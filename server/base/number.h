/* Arithmetic that agrees with a designer's calculator: a value within
 * min(1e-6, 1e-9 x max(1, |value|)) of a boundary counts as on it. */
#pragma once

#include <stdint.h>

/* The largest count, amount of currency or experience: every client can hold it exactly. */
#define WHOLE_MAX INT64_C(9007199254740991)
/* About 30 years. */
#define DURATION_MAX_MS INT64_C(1000000000000)

static inline int64_t whole_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t whole_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* -1, 0 or 1. */
int number_compare(double a, double b);
double number_floor(double value);
double number_ceil(double value);
/* Halves go away from zero. */
double number_round(double value);
/* Halves go towards zero. */
double number_round_half_down(double value);
double number_round_to(double value, int decimals);
double number_clamp(double value, double low, double high);

/* Rounded down, into 0..WHOLE_MAX. */
int64_t number_to_count(double value);
/* Rounded, into 0..DURATION_MAX_MS. */
int64_t number_seconds_to_ms(double seconds);
