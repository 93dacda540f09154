/* How a player moves. */
#pragma once

#include "game/commands.h"

extern const struct command_spec move_command, move_report_command;
