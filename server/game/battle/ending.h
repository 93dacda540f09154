/* How a battle ends. All that follows from it happens in one step, and so is saved in one commit.
 */
#pragma once

#include "game/battle/battle.h"

enum outcome { OUTCOME_WON, OUTCOME_LOST, OUTCOME_DRAW, OUTCOME_FLED, OUTCOME_VOID };

/* Each of these may free the battle. */
void battle_end(struct world *world, struct battle *battle, enum outcome first_side,
                enum outcome second_side);
/* `side` may be NO_SIDE, for a draw. */
void battle_end_won_by(struct world *world, struct battle *battle, unsigned side);
/* The player goes, with its units. If it was its side's last, the battle is over. */
void battle_quit(struct world *world, struct actor *player, enum outcome outcome);
void battle_desert(struct world *world, struct actor *player);

/* For an actor that is leaving the world. */
void battle_withdraw(struct world *world, struct actor *actor);
/* For a server that is stopping: every battle is void. */
void battles_call_off(struct world *world);
/* Frees its memory and nothing else. */
void battle_free(struct world *world, struct battle *battle);
