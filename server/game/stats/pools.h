/* Health, mana and the like. */
#pragma once

#include "game/alarms.h"

static inline double pool_held(const struct world *world, const struct actor *actor,
                               const struct pool_def *pool) {
    return actor->values[value_of_pool(world->content, pool)];
}

/* Adds `amount`, which may be negative, as far as there is room; returns how much that was. Settle
 * the actor's values afterwards. */
double pool_add(struct world *world, struct actor *actor, const struct pool_def *pool,
                double amount);
/* What each of `costs` comes to is worked out for the scene's holder, by `price`. A vital pool is
 * never emptied. `what` names the thing paid for. */
typedef double pool_price(const struct scene *scene, const struct amount *cost);
double pool_plain_price(const struct scene *scene, const struct amount *cost);
bool pools_check_costs(const struct scene *scene, const struct amounts *costs, pool_price *price,
                       const char *what, struct error *error);
/* Also settles the holder's values. */
void pools_pay(const struct scene *scene, const struct amounts *costs, pool_price *price);

/* Each takes its starting amount when the values are next settled. */
void pools_refill(const struct world *world, struct actor *actor);
/* For an actor that has been lent its groups' effects: as far as they make room, its pools get
 * back what was cut off without them. Also settles its values. */
void pools_take_back_surplus(struct world *world, struct actor *actor);
bool pools_vital_is_empty(const struct world *world, const struct actor *actor);

/* A pool has a timer only while it has room, so a rested actor costs nothing. */
void pools_review_regeneration(struct world *world, struct actor *actor);
void pools_on_regeneration(struct world *world, struct actor *actor, uint64_t key);
void pools_retime(struct world *world, struct actor *actor, struct retiming retiming);
