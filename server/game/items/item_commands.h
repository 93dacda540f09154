/* Using, destroying and claiming items. */
#pragma once

#include "game/commands.h"

extern const struct command_spec item_use_command, item_destroy_command, item_claim_command;
