/* What came of a run, and its report. */
#pragma once

#include "tools/bench/latencies.h"
#include "tools/bench/mind.h"

/* Further kinds of trouble are counted together. */
enum { TROUBLES_MAX = 32, TROUBLE_CODE_BYTES = 32, TROUBLE_TEXT_BYTES = 240 };

struct trouble {
    const char *op; /* static; "" if it concerns no request */
    char code[TROUBLE_CODE_BYTES], example[TROUBLE_TEXT_BYTES];
    uint64_t count;
};

struct troubles {
    struct trouble kinds[TROUBLES_MAX];
    uint32_t kind_count;
    uint64_t count;
};

struct op_tally {
    uint64_t sent, accepted, refused, failed;
    struct latencies waits;
};

/* A zeroed one is empty. */
struct tally {
    uint32_t bots, lost;
    double entering_seconds, seconds; /* the second from the first turn to the last reply */
    double own_cpu_seconds, latest_turn_ms;
    uint64_t frames, bytes, redirects;
    struct op_tally ops[DEED_COUNT], all;
    struct troubles refusals; /* by the game's rules, which any player meets */
    struct troubles errors;
};

void troubles_add(struct troubles *troubles, const char *op, struct span code, struct span example);

void tally_print(const struct tally *tally);
void tally_print_json(const struct tally *tally);
