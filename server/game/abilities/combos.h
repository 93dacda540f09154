/* Sequences of casts. */
#pragma once

#include "game/world.h"

void combos_note_cast(const struct world *world, struct actor *actor, const struct cast *cast);
/* True for an ability with no combo. */
bool combo_is_open(const struct actor *actor, const struct ability_def *ability, int64_t at_ms);
/* What casting `ability` comes to now: the open combo with the longest sequence that replaces it.
 */
const struct ability_def *combos_replace(const struct world *world, const struct actor *actor,
                                         const struct ability_def *ability);
