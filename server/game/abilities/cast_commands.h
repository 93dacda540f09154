/* Casting, and stopping. */
#pragma once

#include "game/commands.h"

extern const struct command_spec cast_command, cast_stop_command;
