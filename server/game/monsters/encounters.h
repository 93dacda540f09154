/* Fights that start again when their players are gone. One that is on looks at itself a few times a
 * second. */
#pragma once

#include "game/world.h"

/* One of its monsters has a new enemy. Only a player, or its summon, starts it or keeps it going.
 */
void encounters_note_fight(struct world *world, struct actor *monster, const struct actor *enemy);
/* One of its monsters has died. True if its respawn has to wait for the end of the fight. */
bool encounters_note_death(struct world *world, const struct actor *monster);
void encounters_on_review(struct world *world, uint64_t key);
/* The zone is closing. */
void encounters_clear(struct world *world, struct zone *zone);
/* For a reload: it goes on from one that was on, and does not start again. */
void encounters_resume(struct world *world, struct zone *zone, const struct encounter_def *def,
                       const struct encounter *was);
