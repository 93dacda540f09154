/* One fight, in a world of its own, and what is kept of many. */
#pragma once

#include "tools/balance/estimates.h"
#include "tools/balance/hero.h"
#include "tools/balance/report.h"

enum { FOES_MAX = 64 };

/* Who fights whom. */
struct bout {
    const struct ring *ring;
    const struct build *build;
    int64_t level;        /* in place of the build's; 0 keeps that */
    const char *stat;     /* the build's to add `amount` to, or NULL */
    const char *foe_stat; /* the same, for each foe */
    double amount, distance;
    int64_t limit_ms;
    struct spawn_def foes[FOES_MAX]; /* an actor each, and perhaps a level and an elite */
    uint32_t foe_count;
};

enum flow { FLOW_DEALT, FLOW_TAKEN, FLOW_HEALED };

/* What one ability or effect did. The texts are the content's. */
struct deed {
    enum flow flow;
    const char *by, *name; /* `by` is a summon's definition or a foe's, or NULL */
    double casts, hits, crits, misses;
    double in_this_fight;
    struct sums amount; /* over fights */
};

struct deeds {
    struct deed *at;
    uint32_t count, capacity;
};

/* An ability of the build's, and why it was last refused. */
struct trial {
    const struct ability_def *ability;
    bool was_cast;
    struct error refusal;
};

struct tally {
    double fights, wins, losses, seconds;
    struct sums kill_seconds, health_left; /* over wins */
    ARRAY(double) kill_times;
    struct deeds deeds;
    ARRAY(struct trial) trials; /* in the order of priority */
    struct notes warnings;
    int64_t level, foe_level, unspent;
    const struct actor_def *class;
};

/* One thread's means to fight a bout. It must stay where it is. */
struct corner {
    const struct bout *bout;
    struct hero hero;
    struct bonus foe_bonus;
};

/* Close it whether or not this succeeds. */
bool corner_open(struct corner *corner, const struct bout *bout, struct error *error);
void corner_close(struct corner *corner);
/* False if the rules refuse the build. */
bool fight_run(const struct corner *corner, uint64_t seed, struct tally *tally,
               struct error *error);

/* In tally.c. Both make it if need be; the pointer lasts until the next is made. */
struct deed *tally_deed(struct tally *tally, enum flow flow, const char *by, const char *name);
struct trial *tally_trial(struct tally *tally, const struct ability_def *ability);
/* Frees `more`. */
void tally_merge(struct tally *into, struct tally *more);
void tally_free(struct tally *tally);
