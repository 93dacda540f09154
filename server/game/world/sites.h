/* The regions that a player is in, and the portals that take it. A leg is tried against the
 * regions' sides when it starts, so walking costs one timer for each side that is crossed. The same
 * timer serves any actor that rushes into a volume. */
#pragma once

#include "game/world.h"

/* Its position or its leg has changed. */
void sites_note_move(struct world *world, struct actor *actor);
/* It leaves the zone. */
void sites_forget(struct world *world, struct actor *actor);
/* It is in the regions around it, without having entered them. */
void sites_resume(struct world *world, struct actor *actor);
void sites_on_crossing(struct world *world, struct actor *actor, uint64_t key);
/* Any actor, as it stands now. */
bool actor_is_in_region(const struct world *world, const struct actor *actor, const char *word);
