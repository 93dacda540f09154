/* What a battle can change of an actor, as it was at one moment: its place, pools, own effects,
 * cooldowns and blackboard. It serves undo, and it is what is saved while a battle lasts. */
#pragma once

#include "game/world.h"

struct memento {
    actor_id of;
    int64_t clock_ms;
    const struct zone_def *zone;
    struct point pos;
    double facing, z;
    bool dead, downed;
    struct alarm respawn;
    double *values, *variables;
    struct alarm *regeneration;
    __typeof__((struct actor){0}.effects) effects;
    __typeof__((struct actor){0}.diminished) diminished;
    __typeof__((struct actor){0}.cooldowns) cooldowns;
    __typeof__((struct actor){0}.shared_cooldowns) shared_cooldowns;
    __typeof__((struct actor){0}.hook_timers) hook_timers;
    __typeof__((struct actor){0}.past_casts) past_casts;
    __typeof__((struct actor){0}.sites) sites;
};

/* The actor is in a battle, here and when it is restored. */
struct memento *memento_take(const struct world *world, const struct actor *actor);
/* All but its place. No hook answers it. */
void memento_restore(struct world *world, struct actor *actor, const struct memento *memento);
/* Both accept NULL. What a run takes with it when it ends must not come back. */
void memento_forget_run(struct memento *memento);
void memento_free(struct memento *memento);

/* A shallow copy that is good only to be read: the actor as it would be if its battle were void. */
struct actor actor_as_before_battle(const struct world *world, const struct actor *actor);
