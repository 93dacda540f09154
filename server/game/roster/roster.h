/* A player's units. Each is an actor whose `leader` is the character, and shares that one's bag,
 * wallet, quests and saved variables. An active one is in the world while its leader is; one in
 * reserve is away, so its time stands still. */
#pragma once

#include "game/world.h"

struct recruiting {
    const struct actor_def *def;
    const char *name; /* may be NULL */
    int64_t level;
    bool is_of_run;
};

/* It is active if there is room. NULL if the roster is full. */
struct actor *roster_recruit(struct world *world, struct actor *leader,
                             struct recruiting recruiting);
/* Its gear goes back to the bag, and it is destroyed in a step of its own. */
void roster_release(struct world *world, struct actor *unit);
void roster_on_release(struct world *world, uint64_t key);

/* NULL unless it is one of the leader's. */
struct actor *roster_find(const struct actor *leader, actor_id id);
uint32_t roster_count_active(const struct actor *leader);
/* Whether relics reach it, and it fights its player's battles. */
bool roster_is_active(const struct content *content, const struct actor *actor);
void roster_set_active(struct world *world, struct actor *unit, bool is_active);

/* The leader has entered the world, or is about to leave it. */
void roster_enter(struct world *world, struct actor *leader);
void roster_leave(struct world *world, struct actor *leader);
/* Something that the units share with their leader has changed. */
void roster_pass_on(struct world *world, struct actor *leader);
