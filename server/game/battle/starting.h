/* How a battle begins, and how fighters join it. */
#pragma once

#include "game/battle/battle.h"

struct battle_entry {
    struct actor *player; /* NULL for a battle that the computer runs alone */
    struct actor *rival;  /* in a duel */
    bool is_for_run;      /* it is the next stage of the player's run */
};

/* Whether that character could take a side in it now. */
bool battle_check_player(struct world *world, const struct battle_def *def, struct actor *player,
                         struct error *error);
bool battle_start(struct world *world, const struct battle_def *def,
                  const struct battle_entry *entry, struct error *error);
/* For an actor that is about to appear in a battle's zone: a spawn of the battle, or a summon. */
void battle_admit(struct world *world, struct actor *actor);
