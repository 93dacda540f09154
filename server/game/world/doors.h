/* A zone's walls as they are now: each instance has doors of its own. */
#pragma once

#include "game/world.h"

void doors_reset(struct zone *zone);
/* False for a door that the zone does not have. */
bool door_is_open(const struct zone *zone, const char *word);
/* Whoever it shuts on is put beside it, and whoever is moving finds its way anew. */
void door_set_open(struct world *world, struct zone *zone, const char *word, bool open);

static inline bool zone_has_sight(const struct zone *zone, struct point from, struct point to) {
    return !zone->def->terrain ||
           !terrain_trace(zone->def->terrain, &zone->doors, from, to).is_blocked;
}

/* As sight, but a shut door does not hide what stands in it. */
bool zone_has_access(const struct zone *zone, struct point from, struct point to);

/* The vocabulary's. */
bool zone_is_solid_for(const struct actor *actor, struct point point);
