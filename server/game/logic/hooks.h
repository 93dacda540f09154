/* Moments, and the hooks and waits that answer them. Raising one only notes who is listening. They
 * fire after the action or the step that raised it, so no rule is ever interrupted half way. */
#pragma once

#include "game/alarms.h"
#include "game/logic/runtime.h"

enum { CHAIN_LENGTH_MAX = STEP_DEPTH_MAX - 1, FIRINGS_MAX = 10000 };

struct happening {
    enum moment moment;
    actor_id source, target; /* 0 for the holder */
    double amount;
    struct occasion occasion;
    const struct tag_def *tag;
    const void *about;   /* the stat, item, zone or signal */
    const double *parts; /* of a hit, by damage type */
    const struct hook *only;
};

/* One of the last three says what is to be done. */
struct firing {
    struct act act;
    const struct hook *hook;
    const struct script *script;
    const struct transition *transition;
    uint64_t fiber; /* which waits for that transition */
};

static inline bool moment_is_heard(const struct actor *actor, enum moment moment) {
    return actor->moments & MOMENT_BIT(moment);
}

void moment_tell(struct world *world, struct actor *holder, const struct happening *happening);

static inline void moment_raise(struct world *world, struct actor *holder,
                                const struct happening *happening) {
    if (moment_is_heard(holder, happening->moment)) moment_tell(world, holder, happening);
}

/* Runs the list when hooks next fire. */
void moments_defer(const struct act *act, const struct script *script);
/* Fires what was noted since world.firings had that count. */
void moments_flush(struct world *world, uint32_t mark);
void moments_free(struct world *world);

void hooks_set_timer(struct world *world, struct actor *actor, const struct hook *hook,
                     int64_t at_ms);
void hooks_review_schedules(struct world *world, struct actor *actor);
void hooks_on_timer(struct world *world, struct actor *actor, uint64_t key);
void hooks_retime(struct world *world, struct actor *actor, struct retiming retiming);
void hooks_start_game_schedules(struct world *world);
void hooks_on_game_schedule(struct world *world, uint64_t key);
/* Runs one of the game's schedules, whatever its conditions say. */
void hooks_run_for_game(struct world *world, const struct hook *hook);
