/* Keeps an actor's numbers current. Mark what a change makes stale, then settle once: each stale
 * value is worked out once, after all that it depends on, so a swap of gear clamps a pool once. */
#pragma once

#include "game/world.h"

/* A pool that holds this takes its starting amount when it is next settled. */
#define POOL_UNFILLED INFINITY

static inline uint32_t values_stale_words(const struct content *content) {
    return (content->values.count + 63) / 64;
}

void values_mark_stale(const struct world *world, struct actor *actor, uint32_t value);
void values_mark_all_stale(const struct world *world, struct actor *actor);
/* For a value that was set directly: makes those that depend on it stale. */
void values_pass_on(const struct world *world, struct actor *actor, uint32_t value);
/* The actor may die of it. */
void values_settle(struct world *world, struct actor *actor);

/* A copy whose gear, holdings and numbers can be changed without anyone being told. A unit's has a
 * copy of its leader. */
struct actor trial_begin(const struct world *world, const struct actor *actor);
void trial_end(struct actor *trial);
