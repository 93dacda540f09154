/* What actors bear for a time. */
#pragma once

#include "game/alarms.h"
#include "game/logic/runtime.h"

enum { EFFECTS_PER_ACTOR_MAX = 256 };

struct application {
    const struct effect_def *def;
    int64_t stacks;
    bool has_seconds; /* in place of the effect's own duration */
    double seconds, amount;
};

/* Onto the act's subject, from its source. */
void effects_apply(const struct act *act, struct application application);

/* For groups too: the instance that an application makes, given the one that it renews, or NULL.
 * With no `bearer` nothing diminishes. False if it would end at once; otherwise release it. */
bool effect_prepare(const struct act *act, struct actor *bearer, struct application application,
                    const struct effect *renewed, struct effect *fresh);
/* What an instance can absorb, in its bearer's scene. `renewed` may be NULL. */
double effect_shield(const struct scene *scene, const struct effect_def *def,
                     const struct effect *renewed);
void effect_release(const struct effect *effect);

/* A lent effect is an instance apart. It is not saved, and nothing removes it but its lender or its
 * end. Lending it again renews it. */
void effects_lend(struct world *world, struct actor *actor, const struct effect *model);
#define ANY_LENDER UINT64_MAX
/* `def` may be NULL, for all. */
void effects_recall(struct world *world, struct actor *actor, uint64_t lender,
                    const struct effect_def *def);

/* One of these is set. */
struct effect_filter {
    const struct effect_def *def;
    const struct tag_def *tag;
    bool ended_by_death, from_others, of_run;
};

/* Removes up to `count`, the newest first, and settles the actor's values. */
void effects_remove(struct world *world, struct actor *actor, struct effect_filter filter,
                    int64_t count);

/* From the newest instance first. One that keeps a stack keeps its end too. */
void effects_take_stacks(struct world *world, struct actor *actor, const struct effect_def *def,
                         int64_t stacks);

/* Shields take what they can of one part of a hit, the oldest first. Returns how much that was.
 * Call effects_end_spent afterwards. */
double effects_absorb(struct world *world, struct actor *actor, const struct damage_type_def *type,
                      double amount);
void effects_end_spent(struct world *world, struct actor *actor);

/* NULL once it is gone. */
struct effect *effect_find(const struct actor *actor, uint64_t serial);
/* Over all instances. */
int64_t effects_count_stacks(const struct actor *actor, const struct effect_def *def);

void effects_on_alarm(struct world *world, struct actor *actor, uint64_t key);
void effects_retime(struct world *world, struct actor *actor, struct retiming retiming);
