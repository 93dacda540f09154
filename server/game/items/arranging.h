/* Moving, swapping, merging and splitting stacks, in the bag and the stash. */
#pragma once

#include "game/commands.h"

extern const struct command_spec item_move_command, item_split_command;
