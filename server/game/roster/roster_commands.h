/* Arranging the roster. */
#pragma once

#include "game/commands.h"

extern const struct command_spec roster_swap_command, roster_activate_command, roster_bench_command,
    roster_release_command;

/* NULL, with a not_found, unless it is one of the character's units. */
struct actor *roster_choose(const struct actor *character, actor_id id, struct error *error);
