/* Talking, and accepting, turning in and abandoning quests. */
#pragma once

#include "game/commands.h"

extern const struct command_spec talk_command, quest_accept_command, quest_turn_in_command,
    quest_abandon_command;

bool quest_check_requirement(struct world *world, struct actor *actor, const struct quest_def *def,
                             struct error *error);
