/* What a player can ask in a battle, and the gate that its other commands pass. */
#pragma once

#include "game/commands.h"

enum { CHALLENGES_MAX = 8 };

extern const struct command_spec battle_end_turn_command, battle_pass_command, battle_undo_command,
    battle_flee_command, battle_concede_command, battle_auto_command, battle_challenge_command;

/* Whom a deed is for that names no unit: the fighter whose turn it is, if that is the player's. */
struct actor *battle_default_doer(struct actor *player);
/* For a command whose actor's player is in a battle. */
bool battle_run_command(const struct command_spec *spec, const struct command *command,
                        const void *arguments);
