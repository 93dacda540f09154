/* Check everything, then change: a request's gives and takes are tried before any action runs. */
#pragma once

#include "game/logic/runtime.h"

struct planned {
    bool skipped;
    bool deferred; /* a give that fits only once the takes after it are done */
    int64_t count;
    const void *arguments;
};

/* For what was asked for: every action that can be refused is tried on a copy of the asker first.
 * Their `when` and `count` are worked out then, once. Set `asker`, and zero the rest. */
struct plan {
    struct actor *asker;
    bool overflows; /* a full bag is no reason to refuse */
    bool has_trial;
    struct actor trial;
    ARRAY(struct planned) steps;
    uint32_t next_step;
    uint32_t recruits; /* how many units the steps so far add to the roster */
};

/* The copy, for what the request takes before its actions run. */
struct actor *plan_trial(struct plan *plan, const struct world *world);
/* If it refuses, the plan is over. If not, end it with plan_run or plan_discard. */
bool plan_check(struct plan *plan, struct act *act, const struct script *script, int64_t times,
                struct error *error);
void plan_run(struct plan *plan, struct act *act, const struct script *script, int64_t times);
void plan_discard(struct plan *plan);

/* For a game master: the actor, who may be away, has every role. */
bool actions_run_snippet(struct world *world, struct actor *actor, struct snippet *snippet,
                         struct error *error);

/* For the runtime: what was settled for the next action of the outermost list, or NULL. */
struct planned *plan_take_step(struct act *act, const struct action *action);
