/* Accepting, turning in and abandoning quests. */
#pragma once

#include "game/commands.h"

extern const struct command_spec quest_accept_command, quest_turn_in_command, quest_abandon_command;
