/* Using a door, a chest or a lever. */
#pragma once

#include "game/commands.h"

extern const struct command_spec use_command;
