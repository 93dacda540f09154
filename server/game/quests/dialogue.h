/* Talking. The node that a player is at, and the choices that it was offered, are in its state. */
#pragma once

#include "game/commands.h"

extern const struct command_spec talk_command, dialogue_choose_command, dialogue_leave_command;

/* Does nothing if it is in none. */
void dialogue_end(struct world *world, struct actor *actor);
