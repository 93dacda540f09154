/* One stat, from its base and its modifiers. */
#pragma once

#include "game/stats/sources.h"

struct contribution {
    enum modifier_kind kind;
    double value;
    const struct modifier *modifier;
    struct grant_source source;
    bool is_outdone; /* by another of its group */
};

struct stat_base {
    double own, allocated, growth;
};

/* Each step on the way to a stat's value. */
struct stat_working {
    double flat, increased, more; /* a sum, then two factors */
    double modified, limited, value;
    const struct contribution *contributions; /* until the next number is worked out */
    uint32_t count;
};

/* `traits` may be NULL: then no scoped modifier counts. */
struct stat_base stat_work_out_base(struct world *world, struct actor *actor,
                                    const struct stat_def *stat, const struct traits *traits);
struct stat_working stat_work_out(struct world *world, struct actor *actor,
                                  const struct stat_def *stat, const struct traits *traits);
/* The same for the holder of a scene that is already set, by scene_of and with those traits. */
struct stat_base stat_work_out_base_in(const struct scene *scene, const struct stat_def *stat);
struct stat_working stat_work_out_in(const struct scene *scene, const struct stat_def *stat,
                                     const struct traits *traits);
/* The vocabulary's `read_scoped`. */
double stat_read_scoped(const struct scene *scene, struct actor *actor, uint32_t value);

/* `base`, with the holder's modifiers of that parameter of the scene's ability. */
double param_modify(const struct scene *scene, const char *param, double base);
