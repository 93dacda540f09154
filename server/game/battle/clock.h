/* Durations in turns. In a battle an actor's own clock stands still, like that of a character that
 * is away, and gains a second at the start of each of its turns. What has then fallen due fires at
 * the turn's end. So a stun of 1 costs one whole turn, and a cooldown of 1 is ready on the next. */
#pragma once

#include "game/world.h"

enum { TURN_MS = 1000 };

/* Both also set `actor->battle`. */
void clock_stop(struct world *world, struct actor *actor, struct battle *battle);
void clock_resume(struct world *world, struct actor *actor);

void clock_add_turn(struct world *world, struct actor *actor);
/* Fires the earliest thing that is due. False if nothing is. */
bool clock_fire_next(struct world *world, struct actor *actor);
/* All its times are to be told anew. */
void clock_touch_times(struct world *world, const struct actor *actor);
