/* Movement in straight legs. A position follows from the leg and the time, so a moving actor costs
 * a timer for the leg's end, and no work meanwhile. */
#pragma once

#include "game/world.h"

/* If nothing changes its course before then. */
struct point actor_position_at(const struct actor *actor, double at_ms);

static inline struct point actor_position(const struct world *world, const struct actor *actor) {
    return actor_position_at(actor, (double)world->now_ms);
}
/* Infinite between zones. */
double actor_distance(const struct world *world, const struct actor *a, const struct actor *b);
/* Refuses a point outside the zone. */
bool movement_check_inside(const struct zone_def *zone, struct point point, struct error *error);

/* The nearest spot of the zone where that body fits, as far as one can be found. */
struct point movement_nearest_free(const struct zone *zone, struct point point, double radius);

void movement_stop(struct world *world, struct actor *actor);
void movement_face(struct world *world, struct actor *actor, double bearing);
/* Both go at its own speed, and are false if it cannot move now. The first goes round walls. The
 * second keeps going, and slides along them; a direction of no length stops it. */
bool movement_walk(struct world *world, struct actor *actor, struct point to, struct error *error);
bool movement_push(struct world *world, struct actor *actor, struct point direction,
                   struct error *error);
/* For a position that a client has reported. It counts as walking. */
void movement_place(struct world *world, struct actor *actor, struct point to);
void movement_follow_door(struct world *world, struct actor *actor, const struct outline *door,
                          bool is_open);
/* A dash or a knockback, which the actor cannot steer. It ends at a wall or the zone's edge. */
void movement_force(struct world *world, struct actor *actor, struct point to, double speed);
/* To the nearest spot where it fits. */
void movement_teleport(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to);
/* Goes on from where it is now, at its new speed. */
void movement_follow_speed(struct world *world, struct actor *actor);
void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key);
void movement_on_reindex(struct world *world, struct actor *actor, uint64_t key);
