/* A character's run, and the state that ends with it. */
#pragma once

#include "game/commands.h"

extern const struct command_spec run_start_command, run_next_command, run_abandon_command;

/* Both are NULL if there is none. */
const struct run_stage *run_next_stage(const struct run_state *run);
const struct battle_def *run_next_battle(const struct run_state *run);

/* Rewards the stage that it is at, and goes on to the next, or wins the run. */
void run_clear_stage(struct world *world, struct actor *character);
/* Does nothing if it has no run, or that is already ending. */
void run_end(struct world *world, struct actor *character, bool is_won);
