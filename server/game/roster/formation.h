/* How active units keep their places around their leader. */
#pragma once

#include "game/world.h"

/* Around where the leader is, or is heading. */
struct point formation_place(const struct world *world, const struct actor *unit);
/* The leader has set out, stopped or jumped. Its units follow after the game's delay. */
void formation_note_move(struct world *world, struct actor *leader);
/* The leader is in another zone. They are with it at once. */
void formation_gather(struct world *world, struct actor *leader);
void formation_on_alarm(struct world *world, struct actor *leader, uint64_t key);
