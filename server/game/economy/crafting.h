/* Recipes. */
#pragma once

#include "game/commands.h"

extern const struct command_spec craft_command;

/* Whether it could be crafted once, now. It changes nothing, but may draw. */
bool crafting_check(const struct command *command, const struct recipe_def *recipe);
