/* A cast's way through wind-up, execution and recovery, and the one that waits behind it. */
#pragma once

#include "game/commands.h"

extern const struct command_spec cast_command;

/* Ends the cast and the queued one. Nothing is refunded. */
void casting_cancel(struct world *world, struct actor *actor);
void casting_on_phase_end(struct world *world, struct actor *actor, uint64_t key);
