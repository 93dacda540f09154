/* Who is in a zone, and the index that finds them by place. A moving actor is listed anew each time
 * that it has gone the zone's slack, so a search widens by that much while anyone moves. */
#pragma once

#include "game/world.h"

struct zone *zone_open(struct world *world, const struct zone_def *def);
void zone_free(struct zone *zone);

void zone_join(struct world *world, struct actor *actor);
void zone_quit(struct world *world, struct actor *actor);
/* Something that decides who is in a volume, or in view, has changed. */
void zone_stir(struct world *world, struct zone *zone);
/* The same, when an actor has only begun or ended a leg, where it was. */
void zone_note_leg(struct world *world, struct zone *zone);

static inline double zone_slack(const struct zone *zone) {
    return zone->def->cell_size / 4;
}

/* Leaves in world.nearby everyone who is within `margin` of the box between the two points, or will
 * be within SWEEP_MS, and perhaps others. */
void zone_search(struct world *world, const struct zone *zone, struct point a, struct point b,
                 double margin);

static inline struct actor *actor_of_spot(struct grid_spot *spot) {
    return OWNER_OF_SPOT(struct actor, spot);
}
