/* A projectile's place follows from its course and the time. Each SWEEP_MS it is swept ahead
 * against the motions of those near it, so nothing is tunnelled through, and a hit gets a timer of
 * its own for the very millisecond. One whose owner has left the zone flies on, and hits nothing.
 */
#pragma once

#include "game/space/things.h"

enum { PROJECTILES_PER_ACTOR_MAX = 2000, PROJECTILE_LIFE_MAX_MS = 60000 };

struct projectile {
    struct thing thing;
    /* Its course: an arc from this point, which is straight if `curve` is 0. */
    struct point from, direction;
    int64_t start_ms;
    double speed, curve, homing; /* units and radians a second */
    double swept_ms, ends_ms;
    const struct projectile_def *def;
    struct alarm impact; /* with `victim`, or with its end */

    double heading;
    actor_id target, victim;
    uint32_t victim_course, flight, flight_position;
    int64_t pierce, hits;
    ARRAY(actor_id) passed;
    struct cause cause;
};

struct launch {
    const struct projectile_def *def;
    struct point from;
    double heading, amount;
    actor_id target; /* may be 0 */
};

/* The act's holder, who is present, owns it. */
void projectile_launch(const struct act *act, struct launch launch);
/* The actor has come, or changed its course: those that may now meet it are swept again. */
void projectiles_notice(struct world *world, const struct actor *actor);
void projectile_free(struct projectile *projectile);
void projectiles_on_flight(struct world *world, uint64_t key);
void projectiles_on_impact(struct world *world, uint64_t key);
