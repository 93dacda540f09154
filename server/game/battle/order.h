/* Whose turn comes next. */
#pragma once

#include "game/battle/battle.h"

/* NULL if nobody can ever act. It also foresees the turns after that one, at today's speeds. */
struct combatant *order_next(struct world *world, struct battle *battle);

/* The fallen have turns too while something of theirs is counting them. */
static inline bool order_includes(const struct actor *actor) {
    return !actor->dead || actor->downed || actor->volumes.count;
}
