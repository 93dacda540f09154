/* What metrics.c has counted, for report.c to write. */
#pragma once

#include "net/hub.h"
#include "net/metrics/histogram.h"
#include "net/metrics/survey.h"

enum {
    /* An outcome is an error's code, or this. */
    OUTCOME_OK = ERROR_CODE_COUNT,
    OUTCOME_COUNT,
    /* Reloads could bring new names for ever. Those past this many are counted as unknown. */
    OPS_COUNTED_MAX = 1000,
    CLOSE_KINDS_MAX = 32,
};

struct op_tally {
    char *name;
    int64_t outcomes[OUTCOME_COUNT];
};

struct attempts {
    int64_t ok, failed;
    bool last_failed;
};

struct metrics {
    int64_t started_wall_ms;
    struct name_map ops; /* of op_tally */
    int64_t unknown_outcomes[OUTCOME_COUNT], admin_outcomes[OUTCOME_COUNT];
    int64_t closes[CLOSE_KINDS_MAX]; /* indexed like close_specs */
    struct attempts backups, reloads;
    struct histogram loop_lag, commit_time, gate_wait;

    int64_t ticked_ms, round_due_us; /* 0 before the first */
    int64_t stalls, stalled_ms;
    bool was_stalled;
    uint64_t timed_commit; /* the one in flight, or 0 */
    int64_t commit_began_us;

    struct survey survey;
    int64_t survey_due_ms;
    bool is_surveying; /* then the rest is the other thread's */
    uv_work_t survey_work;
    struct survey next_survey;
};
