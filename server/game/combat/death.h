/* Death, the credit for it, and coming back. */
#pragma once

#include "game/world.h"

enum { ATTACKERS_MAX = 4096 };

void death_note_attacker(const struct world *world, struct actor *victim, actor_id attacker);
/* `killer` may be 0. Every player who damaged the victim, and is still in the world, is credited.
 */
void actor_die(struct world *world, struct actor *victim, actor_id killer);
void actor_revive(struct world *world, struct actor *actor);
void death_on_respawn(struct world *world, struct actor *actor, uint64_t key);
