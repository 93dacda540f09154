/* Monsters that are stronger than their kind. */
#pragma once

#include "game/world.h"

/* For one that has just spawned: draws whether it is an elite, and its affixes. */
void elites_roll(struct world *world, struct actor *monster);
