/* What a monster with `aggro` does before and instead of its tree: it looks for enemies, keeps to
 * its leash, goes home, and fights. */
#pragma once

#include "game/world.h"

/* Whom it should fight now, or NULL. `*is_busy` tells that it is on its way home, and does nothing
 * else. */
struct actor *hunting_think(struct world *world, struct actor *monster, bool *is_busy);
bool hunting_is_past_leash(const struct world *world, const struct actor *monster);
/* Casts the first of its abilities that it can, or else gets nearer. False if it can do neither. */
bool hunting_fight(struct world *world, struct actor *monster, const struct actor *target);
