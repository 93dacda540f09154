/* Medians over the rounds, held against the targets. */
#pragma once

#include "measures.h"

enum { ROUNDS_MAX = 25 };

struct results {
    uint32_t rounds;
    double seconds;
    uint32_t taken[MEASURE_COUNT]; /* in how many rounds; 0 for one that is not wanted */
    struct sample samples[MEASURE_COUNT][ROUNDS_MAX];
};

struct summary {
    double questd, floor;
    double score, lowest, highest; /* of what the target is for */
    bool is_met;
};

struct summary report_summarize(const struct results *results, size_t index);

/* To about three figures. It lasts for the next few calls. */
const char *report_figure(double figure);
/* Such as "at most 2". The same. */
const char *report_target(const struct measure *measure);

/* These print on stdout. */
void report_table(const struct rig *rig, const struct results *results);
void report_markdown(const struct rig *rig, const struct results *results);
void report_json(const struct rig *rig, const struct results *results);
