/* Areas that last. A zone looks at who is in its volumes when something stirs there, and each
 * SWEEP_MS while anyone moves or one has a filter; otherwise a volume costs nothing. They end when
 * their owner leaves the zone. */
#pragma once

#include "game/space/areas.h"
#include "game/space/things.h"

enum { VOLUMES_PER_ACTOR_MAX = 64 };

struct volume {
    struct thing thing;
    const struct volume_def *def;
    struct region region;
    actor_id follows; /* or 0 */
    bool is_aura, is_over;
    int64_t start_ms, ends_ms, ticks, entered;
    double period_ms;
    bool goes_by_turns;     /* in a battle, its times are on its owner's clock */
    int64_t clock_ms;       /* that clock, as of the owner's last turn */
    ARRAY(actor_id) inside; /* by id */
    struct alarm alarm;
    struct cause cause;
};

/* The act's holder, who is present, owns it. With `follows`, it stays around that actor. */
void volume_place(const struct act *act, const struct volume_def *def, enum anchor around,
                  actor_id follows, double amount);
/* Each ends in a step of its own. `def` may be NULL for all; otherwise auras are spared. */
void volumes_end(struct world *world, struct actor *owner, const struct volume_def *def);
void volumes_review_auras(struct world *world, struct actor *actor);
/* In a battle: they tick and run out when their owner's turn ends. */
void volumes_end_turn(struct world *world, const struct actor *owner);
/* One that left the zone and is back before anything looked comes into its volumes anew. */
void volumes_notice_arrival(struct world *world, struct actor *actor);
/* Whether the actor may get right across a small volume between two looks. */
bool volumes_may_miss(const struct actor *actor);
/* For such an actor: wakes the standing volumes that it has just come into. Returns when to call
 * again, or FOREVER. */
int64_t volumes_catch(struct world *world, const struct actor *actor);
void volume_free(struct volume *volume);
void volumes_on_alarm(struct world *world, uint64_t key);
void volumes_on_zone_review(struct world *world, uint64_t key);
