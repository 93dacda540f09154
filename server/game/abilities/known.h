/* Which abilities an actor has, at what rank, and their numbers for it. */
#pragma once

#include "game/world.h"

/* The highest of what it has learned and what its sources grant; 0 if it does not have it. */
int64_t known_rank(const struct world *world, const struct actor *actor,
                   const struct ability_def *ability);
int64_t known_learned_rank(const struct actor *actor, const struct ability_def *ability);
/* A rank of 0 forgets it. Settle the actor's values afterwards. */
void known_learn(struct world *world, struct actor *actor, const struct ability_def *ability,
                 int64_t rank);

struct ability_list {
    const struct ability_def **at;
    uint32_t count, capacity;
};

/* In the order of their sources, and then those that were learned. Free it afterwards. */
struct ability_list known_list_castable(const struct world *world, const struct actor *actor);

void known_review_passives(struct world *world, struct actor *actor);
void known_end_lost_toggles(struct world *world, struct actor *actor);

/* The actor has every role, and the ability is in scope. */
struct scene ability_scene(struct world *world, struct actor *actor,
                           const struct ability_def *ability);
/* One of the scene's ability's own numbers, with its modifiers. Never below 0. */
double ability_number(const struct scene *scene, enum own_param own, const struct formula *formula);
int64_t ability_ms(const struct scene *scene, enum own_param own, const struct formula *seconds);
/* A pool_price. */
double ability_price(const struct scene *scene, const struct amount *cost);
