/* Movement in a straight line. A position follows from the motion and the time, so a moving actor
 * costs one timer, for its arrival. */
#pragma once

#include "game/commands.h"

extern const struct command_spec move_command;

struct point actor_position(const struct world *world, const struct actor *actor);
/* Infinite between zones. */
double actor_distance(const struct world *world, const struct actor *a, const struct actor *b);
/* Refuses a point outside the zone. */
bool movement_check_inside(const struct zone_def *zone, struct point point, struct error *error);

void movement_stop(struct world *world, struct actor *actor);
/* A point outside the zone becomes the nearest one inside. */
void movement_teleport(struct world *world, struct actor *actor, const struct zone_def *zone,
                       struct point to);
/* Goes on from where it is now, at its new speed. */
void movement_follow_speed(struct world *world, struct actor *actor);
void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key);
