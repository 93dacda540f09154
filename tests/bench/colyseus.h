/* The Colyseus server in colyseus/, and as much of its client's protocol as the load needs. */
#pragma once

#include "measures.h"
#include "play.h"

/* Starts it, and seats that many players in one room. With a `group` of 1 the room only replies.
 * With more, it has a state, of which each player views its own group. */
void colyseus_open(const struct rig *rig, struct load *load, uint32_t players, uint32_t group,
                   char versions[NOTE_BYTES]);

void colyseus_cast(struct load *load, struct bot *bot);

extern const struct deeds colyseus_deeds;
