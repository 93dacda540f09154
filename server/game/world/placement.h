/* Where several nodes share one game, each has every zone, and fills only its own. The others are
 * elsewhere: a player who lands in one is a stray, whom the caller must send on its way.
 *
 * The empty copy of an instanced zone is always elsewhere, and its `hosts` are the nodes that make
 * new instances. A stray in it is bound for its own `host`. */
#pragma once

#include "game/world.h"

/* One who takes longer than this to arrive has logged out and in again. */
enum { TRANSIT_MS_MAX = 60000 };

/* For a world that is still empty. Every zone is elsewhere. */
void placement_start(struct world *world, uint64_t node);

struct placement {
    const struct zone_def *zone;
    bool is_here; /* of an instanced zone: whether the copies that are here may stay */
    const uint64_t *hosts;
    uint32_t host_count;
};

/* A zone that comes here starts as it would at a boot. */
void placement_set(struct world *world, const struct placement *placement);
/* The node for a new instance. It is the same on every node that knows the same hosts. */
uint64_t placement_choose_host(const struct world *world, const struct zone_def *def,
                               actor_id leader);
/* Whether another node has sent it on, and not too long ago. */
bool character_is_in_transit(const struct world *world, const struct actor *actor);
/* The stray leaves the world, so as to go on in another node's. */
void character_depart(struct world *world, struct actor *actor);
