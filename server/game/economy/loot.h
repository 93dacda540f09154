/* Draws from loot tables. */
#pragma once

#include "game/world.h"

/* The scene's holder is the finder, a character, and its item level is set. What the ground has no
 * room for goes to the finder's bag. */
void loot_drop(const struct scene *scene, const struct loot_def *table, enum sharing sharing,
               struct point at);
/* For those who have damaged the victim. */
void loot_drop_for_kill(struct world *world, struct actor *victim, actor_id killer);
