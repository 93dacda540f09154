/* What actors bear for a time. */
#pragma once

#include "game/actions/actions.h"
#include "game/alarms.h"

enum { EFFECTS_PER_ACTOR_MAX = 256 };

struct application {
    const struct effect_def *def;
    int64_t stacks;
    bool has_seconds; /* in place of the effect's own duration */
    double seconds;
};

/* Onto the act's subject, from its source. */
void effects_apply(const struct act *act, struct application application);

/* One of the three is set. */
struct effect_filter {
    const struct effect_def *def;
    const struct tag_def *tag;
    bool ended_by_death;
};

/* Removes up to `count`, the newest first, and settles the actor's values. */
void effects_remove(struct world *world, struct actor *actor, struct effect_filter filter,
                    int64_t count);

/* NULL once it is gone. */
struct effect *effect_find(const struct actor *actor, uint64_t serial);
/* Over all instances. */
int64_t effects_count_stacks(const struct actor *actor, const struct effect_def *def);

void effects_on_alarm(struct world *world, struct actor *actor, uint64_t key);
void effects_retime(struct world *world, struct actor *actor, struct retiming retiming);
