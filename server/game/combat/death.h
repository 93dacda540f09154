/* Death, the credit for it, and coming back. */
#pragma once

#include "game/logic/hooks.h"

enum { ATTACKERS_MAX = 4096 };

void death_note_attacker(const struct world *world, struct actor *victim, actor_id attacker);
/* A vital pool is empty: the actor is downed if its definition allows, and otherwise dies. */
void actor_fall(struct world *world, struct actor *victim, const struct happening *blow);
/* The blow's source may be 0. Every player who damaged the victim, and is still in the world, is
 * credited, with its party in range. */
void actor_die(struct world *world, struct actor *victim, const struct happening *blow);
/* Loot, experience, quests and rewards, for each of its `attackers`. */
void death_credit(struct world *world, struct actor *victim, actor_id killer);

#define REVIVE_AS_NEW (-1.0)
/* With `health` in its first vital pool, or at least enough to live; or with all its pools as at
 * the start. */
void actor_revive(struct world *world, struct actor *actor, double health);
void death_on_respawn(struct world *world, struct actor *actor, uint64_t key);
