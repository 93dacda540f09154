/* Copies of a zone, and the way into the right one. A player goes to the copy that one of its party
 * is in; else to one that it or its party has been in; else to a new one. */
#pragma once

#include "game/world.h"

enum { INSTANCES_MAX = 20000 };

/* Teleports the actor. It stays in its own copy of that zone, if it is in one. Only a player can go
 * into another. */
bool instances_travel(struct world *world, struct actor *actor, const struct zone_def *def,
                      struct point to, struct error *error);
/* To its zone's `return_to`, or the start. */
void instances_send_back(struct world *world, struct actor *actor);
/* For a character that is about to enter: puts it in its copy, or sends it back if that is gone.
 * One that another node has just sent here is given a copy. */
void instances_readmit(struct world *world, struct actor *actor);

/* From a battle to where it was, or to that zone's way back if its copy is gone. */
void instances_return(struct world *world, struct actor *actor, const struct zone_def *def,
                      struct point to);
/* Sends the players of every copy to its way back. */
void instances_evacuate(struct world *world, const struct zone_def *def);
/* It gets new copies from now on, of all but the zone that it is in. */
void instances_forget(struct world *world, struct actor *actor);
/* A player has come or gone. */
void instances_note_players(struct world *world, struct zone *zone);
void instances_on_empty(struct world *world, uint64_t key);
