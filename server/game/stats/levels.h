/* Experience, levels and attribute points. */
#pragma once

#include "game/commands.h"

extern const struct command_spec allocate_command;

/* Gains as many levels as it pays for, and none past the game's max. An `amount` of 0 still gains
 * the levels that a changed curve has made due. */
void levels_add_xp(struct world *world, struct actor *actor, int64_t amount);
/* For a new actor that is not yet in the world: puts it at that level, with the attribute points of
 * each level on the way. */
void levels_start_at(struct world *world, struct actor *actor, int64_t level);
/* The same amount for a character and for each of its active units. */
void levels_share_xp(struct world *world, struct actor *character, int64_t amount);
