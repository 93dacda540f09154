/* Where the balance tools play: a game with nobody in it, and one more zone, which is open ground
 * and where characters start. */
#pragma once

#include "game/world.h"

enum { RING_SIDE = 1000 };

/* It points into itself, so it must stay where it is. Threads may share it. */
struct ring {
    struct content content; /* shares all but the zones with the game's */
    struct zone_def *zones;
};

void ring_open(struct ring *ring, const struct content *game);
void ring_close(struct ring *ring);
struct world *ring_make_world(const struct ring *ring, uint64_t seed);

/* Puts an actor `distance` east of the start. `spawn` outlives the world. */
struct actor *ring_spawn(struct world *world, struct spawn_def *spawn, double distance);
/* Sets the level of one that is no character, and fills its pools. */
void ring_set_level(struct world *world, struct actor *actor, int64_t level);

/* NULL, naming the nearest, if there is none. */
const void *ring_find(const struct content *content, enum kind kind, const char *id,
                      struct error *error);

/* A flat modifier of one stat, borne like an affix of something worn. It must stay where it is. */
struct bonus {
    const struct stat_def *stat;
    struct snippet *amount;
    struct modifier modifier;
    struct grants grants;
};

void bonus_open(struct bonus *bonus, const struct content *content, const struct stat_def *stat,
                double amount);
void bonus_close(struct bonus *bonus);
/* Does nothing if the actor has it. A change of gear may take it away. */
void bonus_give(struct world *world, struct actor *actor, const struct bonus *bonus);
void bonus_take(struct world *world, struct actor *actor, const struct bonus *bonus);
