/* The one runtime. Lists, trees, graphs and scripts are all actions on a stack of frames. A run
 * that has to wait is put aside as a fiber of its holder. */
#pragma once

#include "content/snippet.h"
#include "game/world.h"

enum {
    FRAMES_MAX = 32,
    FIBERS_PER_ACTOR_MAX = 256,
    /* Over all its waits. An actor's own graphs and behaviour have no such limit. */
    FIBER_WORK_MAX = 1000000,
    /* How often a condition is looked at if nothing reports when it changes. */
    POLL_MS = 50,
};

enum budget { BUDGET_WORK, BUDGET_DEPTH, BUDGET_WAKINGS, BUDGET_LIFETIME, BUDGET_FIRINGS };

/* Warns that `culprit` has used it up. */
void budget_report(struct world *world, enum budget budget, const char *culprit);

/* What may end a wait early. */
struct vigil {
    struct transitions transitions;
    const struct transition *met; /* the one whose event came, if any has */
};

/* One run on its way. Its caller sets the members above `subject`. */
struct act {
    struct scene scene;
    const struct definition *origin; /* whose list it is; NULL for a snippet's */
    struct capture *capture;         /* what the scene's caster points into */
    struct snippet *snippet;         /* what the list lives in, if not in the content */
    struct chain *chain;
    struct optional_point aim;
    bool holder_acts; /* as in a hook: its deeds are the holder's, not the source's */
    bool is_endless;
    bool is_unawaited; /* a battle goes on without waiting for it */
    uint32_t lineage;  /* how many projectiles and volumes it took to get here */
    actor_id struck;   /* by the projectile whose hit this is */

    struct actor *subject; /* whom the current action lands on */
    enum role lands;       /* the default in a tree, a graph or a script */
    struct plan *plan;
    struct planned *planned; /* what checking settled for the current action, or NULL */
    /* What an action may set. A failure ends its list, and the action around that decides. */
    int64_t wait_ms;
    struct vigil vigil;
    bool failed, aborted;
    bool interrupted; /* while it waited: its frames close when it wakes */
};

struct frame {
    const struct action_spec *spec; /* NULL for the outermost list */
    const void *arguments;
    enum role on;
    actor_id subject;
    struct script list; /* runs before the next step */
    uint32_t next;
    bool failed;         /* at a step: the list did */
    bool skipping_fails; /* an action whose `when` does not hold fails the list */
    /* As they were when it opened. */
    enum role outer_lands;
    actor_id outer_target;
    struct optional_point outer_aim;
    double outer_index;
    /* The action's own. `turn` counts its steps from 0. */
    int64_t turn, count;
    void *data;
};

/* For a step: true, so that it can return this. */
static inline bool frame_run(struct frame *frame, struct script list) {
    frame->list = list;
    return true;
}

/* For a step: false, so that it can return this. */
static inline bool frame_end(struct act *act, bool failed) {
    act->failed = failed;
    return false;
}

/* For a `close`: puts the target, the aim and the index back. */
void frame_restore(struct act *act, struct frame *frame);

static inline struct actor *act_holder(const struct act *act) {
    return act->scene.roles[ROLE_HOLDER].actor;
}

static inline const struct participant *act_doer(const struct act *act) {
    return &act->scene.roles[act->holder_acts ? ROLE_HOLDER : ROLE_SOURCE];
}

/* The ability whose own list this is, if an interrupt may end that; else NULL. */
static inline const struct ability_def *act_interruptible(const struct act *act) {
    const struct ability_def *ability = act->scene.traits.ability;
    const bool is_own = ability && act->origin == &ability->is && !act->holder_acts;
    return is_own && ability->interrupted_by.ends_actions ? ability : NULL;
}

/* With its source, its target (the subject, if any) and its cause filled in. */
struct event act_event(const struct act *act, enum event_kind kind);
/* Ends the whole run, with a warning in the log and an event for the holder's player. */
void act_abort(struct act *act, enum error_code code, const char *why);
/* For an act that is kept past the moment: takes, and gives up, its holds. */
void act_hold(const struct act *act);
void act_release(const struct act *act);
/* Looks each role's actor up anew. */
void act_rebind(struct act *act, struct actor *holder);

/* For what the game does unasked: nothing is refused, and items that do not fit overflow. */
void actions_run(struct act *act, const struct script *script);
/* Runs one action that has a `step`, on the holder. */
void actions_start(struct act *act, const struct action_spec *spec, const void *arguments);

struct fiber {
    uint64_t key;
    struct alarm alarm;
    struct act act;
    int64_t work;
    uint32_t depth;
    struct frame frames[];
};

/* NULL if it has ended, or is running. */
struct fiber *fiber_find(const struct actor *holder, uint64_t key);
void fiber_wake(struct world *world, struct actor *holder, struct fiber *fiber);
/* Wakes those that wait for a condition: the holder's numbers may have changed. */
void fibers_stir(struct world *world, struct actor *holder);
/* They end with their holder's death or departure. */
void fibers_cancel(struct world *world, struct actor *holder);
void fibers_on_alarm(struct world *world, struct actor *holder, uint64_t key);
