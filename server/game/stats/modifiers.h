/* One stat, from its base and its modifiers. */
#pragma once

#include "game/stats/sources.h"

struct contribution {
    enum modifier_kind kind;
    double value;
    int64_t priority;
    struct grant_source source;
};

struct stat_base {
    double own, allocated, growth;
};

/* Each step on the way to a stat's value. The contributions are in world.contributions until the
 * next stat is worked out. */
struct stat_working {
    double flat, increased, more; /* a sum, then two factors */
    const struct contribution *override;
    double modified, limited, value;
};

struct stat_base stat_work_out_base(struct world *world, struct actor *actor,
                                    const struct stat_def *stat);
struct stat_working stat_work_out(struct world *world, struct actor *actor,
                                  const struct stat_def *stat);
