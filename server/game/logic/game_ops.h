/* The ops that a game defines. */
#pragma once

#include "game/commands.h"

/* Handles any of them. Its arguments are a struct op_call, whose `def` the caller sets. */
extern const struct command_spec game_op_command;
