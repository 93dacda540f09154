/* Taking spent points back. */
#pragma once

#include "game/commands.h"

extern const struct command_spec respec_command, respec_price_command;
