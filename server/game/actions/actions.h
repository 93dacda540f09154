/* Runs lists of actions. */
#pragma once

#include "content/snippet.h"
#include "game/world.h"

enum { TIMELINES_PER_ACTOR_MAX = 256 };

/* One list of actions on its way. Its caller sets the members above `subject`. */
struct act {
    struct scene scene;
    const struct definition *origin; /* whose list it is; NULL for a snippet's */
    const char *ability, *effect;    /* the cause, for events */
    struct capture *capture;         /* what the scene's caster points into */
    struct snippet *snippet;         /* what the list lives in, if not in the content */
    struct optional_point aim;

    struct actor *subject; /* whom the current action lands on */
    struct plan *plan;
    struct planned *planned; /* what checking settled for the current action, or NULL */
    int64_t wait_ms;         /* an action sets one of these two to end the run */
    bool stopped;
};

/* For what the game does unasked: nothing is refused, and items that do not fit overflow. */
void actions_run(struct act *act, const struct script *script);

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

/* What follows a `wait` ends with its holder's death or departure. */
void actions_cancel_waiting(struct world *world, struct actor *holder);
void actions_on_wait_over(struct world *world, struct actor *holder, uint64_t key);
void timeline_free(struct timeline *timeline);
