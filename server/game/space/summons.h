/* Actors that fight for another. What they kill counts for their master, and they go when it dies
 * or leaves the zone. A summon's own summons belong to its master. */
#pragma once

#include "game/world.h"

enum { SUMMONS_PER_ACTOR_MAX = 64, SUMMON_CORPSE_MS = 3000 };

struct summoning {
    const struct actor_def *def;
    struct point pos;
    int64_t level;
    int64_t duration_ms; /* or FOREVER */
    int64_t most;        /* of this definition; the oldest makes room */
};

/* NULL if the master has as many as it can. */
struct actor *summons_call(struct world *world, struct actor *summoner, struct summoning summoning);
/* Each goes in a step of its own. `def` may be NULL, for all. */
void summons_dismiss(struct world *world, struct actor *master, const struct actor_def *def);
int64_t summons_count(const struct world *world, const struct actor *master,
                      const struct actor_def *def);
void summons_on_dismissal(struct world *world, struct actor *summon, uint64_t key);
