/* How the computer plays a fighter. One with a `behavior` runs that once a turn, with the nearest
 * enemy as its target; any other does computer_fight until it can do no more. */
#pragma once

#include "game/battle/battle.h"

/* Does one thing on the fighter's turn. False if it has nothing more to do. */
bool computer_act(struct world *world, struct actor *actor);
/* Has the first fighter of the side with priority that can respond do so. Players' fighters count
 * if they are on auto, or with `for_players`. */
bool computer_respond(struct world *world, struct battle *battle, bool for_players);

/* Casts if it can, and otherwise walks to where it could. `enemy` is tried before the others. */
bool computer_fight(struct world *world, struct actor *actor, const struct actor *enemy);
/* Walks as far as the turn allows, to be within `range` of the point and see it. True if it then
 * is. */
bool computer_approach(struct world *world, struct actor *actor, struct point to, double range);
