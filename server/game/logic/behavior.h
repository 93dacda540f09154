/* What an actor does by itself: its own graphs, and its behaviour tree. */
#pragma once

#include "game/world.h"

/* They end with the holder's other fibers. */
void behavior_start(struct world *world, struct actor *actor);
/* For one that has slept. */
void behavior_wake(struct world *world, struct actor *actor);
