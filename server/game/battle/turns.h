/* A battle's course, one step at a time, and the rules for what may be done when. */
#pragma once

#include "game/battle/battle.h"

void turns_on_alarm(struct world *world, uint64_t key);
/* Something has happened that the battle must look at, in a step of its own. */
void turns_stir(struct world *world, struct battle *battle);
/* Actions are about to run in the battle, which may be NULL. It looks at what they have done, and
 * unless they are part of a deed there is no way back. */
void turns_note_actions(struct world *world, struct battle *battle);

/* Whether the battle is waiting for that player. */
bool turns_await(const struct battle *battle, const struct battle_player *player);
/* Whether it is the fighter's turn, with nothing on the stack. */
bool turns_check_turn(const struct actor *actor, struct error *error);
bool turns_check_actions(const struct actor *actor, int64_t need, struct error *error);
/* Adds to what is left of the turn. */
void turns_adjust(struct battle *battle, double actions, double moves);
void turns_spend_actions(struct battle *battle, int64_t count);
bool turns_check_cast(const struct actor *caster, const struct ability_def *ability,
                      struct error *error);
bool turns_move(struct world *world, struct actor *actor, struct point to, struct error *error);
