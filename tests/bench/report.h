/* Medians over the rounds, held against the targets, on stdout. */
#pragma once

#include "measures.h"

enum { ROUNDS_MAX = 25 };

struct results {
    uint32_t rounds;
    double seconds;
    bool is_wanted[MEASURE_COUNT];
    struct sample samples[MEASURE_COUNT][ROUNDS_MAX];
};

void report_table(const struct rig *rig, const struct results *results);
void report_json(const struct rig *rig, const struct results *results);
