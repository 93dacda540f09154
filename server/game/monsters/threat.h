/* Whom a monster wants to fight. Only an actor with `aggro`, or in an encounter, keeps threats. */
#pragma once

#include "game/world.h"

enum { THREATS_MAX = 256 };

/* Starts the fight, if this is its first: allies and its encounter join in. Below 0 it lowers the
 * threat. */
void threat_add(struct world *world, struct actor *monster, struct actor *enemy, double amount);
double threat_of(const struct actor *monster, actor_id enemy);
/* Both go by the game's formulas. `source` may be NULL. */
void threat_note_damage(struct world *world, struct actor *target, struct actor *source,
                        double amount);
void threat_note_healing(struct world *world, struct actor *target, struct actor *source,
                         double amount);

/* The greatest, of those that it can still see and fight; the rest are dropped. NULL if none is
 * left. */
struct actor *threat_top(struct world *world, struct actor *monster);
/* Does nothing if that is none of its enemies. */
void threat_drop(struct world *world, struct actor *monster, actor_id enemy);
/* The monster forgets all its enemies. */
void threat_clear(struct world *world, struct actor *monster);
/* And they forget it: it has died, or is leaving the zone. */
void threat_forget(struct world *world, struct actor *actor);
