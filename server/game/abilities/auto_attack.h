/* An ability that is cast again whenever it can be. */
#pragma once

#include "game/world.h"

/* Only a wrong target is refused. `*waits` tells whether the first cast has yet to start. */
bool auto_attack_begin(struct world *world, struct actor *actor, const struct cast *cast,
                       bool *waits, struct error *error);
void auto_attack_stop(struct world *world, struct actor *actor);
/* Tries it in a step of its own, if there is one and the actor is idle. */
void auto_attack_resume(struct world *world, struct actor *actor);
void auto_attack_on_alarm(struct world *world, struct actor *actor, uint64_t key);
