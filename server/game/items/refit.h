/* After a load, under content that may have changed: what no longer fits where it was goes to a
 * free cell, or to overflow. */
#pragma once

#include "game/world.h"

void bag_refit(struct world *world, struct actor *actor);
/* For the character that enters: what the stash cannot hold goes to its overflow. */
void stash_refit(struct world *world, struct actor *actor);
