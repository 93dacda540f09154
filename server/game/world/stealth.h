/* Who is hidden from whom. */
#pragma once

#include "game/world.h"

bool stealth_sees_through(struct world *world, const struct actor *observer,
                          const struct actor *hidden);

static inline bool actor_perceives(struct world *world, const struct actor *observer,
                                   const struct actor *other) {
    return !other->is_hidden || stealth_sees_through(world, observer, other);
}

/* Its tags have changed. */
void stealth_review(struct world *world, struct actor *actor);
