/* Movement in a straight line. A position follows from the motion and the time, so a moving actor
 * costs one timer, for its arrival. */
#pragma once

#include "game/commands.h"

extern const struct command_spec move_command;

/* If nothing changes its course before then. */
struct point actor_position_at(const struct actor *actor, double at_ms);

static inline struct point actor_position(const struct world *world, const struct actor *actor) {
    return actor_position_at(actor, (double)world->now_ms);
}
/* Infinite between zones. */
double actor_distance(const struct world *world, const struct actor *a, const struct actor *b);
/* Refuses a point outside the zone. */
bool movement_check_inside(const struct zone_def *zone, struct point point, struct error *error);

struct point movement_nearest_inside(const struct zone *zone, struct point point);

void movement_stop(struct world *world, struct actor *actor);
void movement_face(struct world *world, struct actor *actor, double bearing);
/* At its own speed. False if it cannot move now. */
bool movement_walk(struct world *world, struct actor *actor, struct point to, struct error *error);
/* A dash or a knockback, which the actor cannot steer. Both this and the next take a point outside
 * the zone as the nearest one inside. */
void movement_force(struct world *world, struct actor *actor, struct point to, double speed);
void movement_teleport(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to);
/* Goes on from where it is now, at its new speed. */
void movement_follow_speed(struct world *world, struct actor *actor);
void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key);
void movement_on_reindex(struct world *world, struct actor *actor, uint64_t key);
