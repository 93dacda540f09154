/* Takes a hit through the game's stages. */
#pragma once

#include "game/world.h"

struct hit {
    uint64_t types; /* a bit for each that it has had a part of */
    double parts[DAMAGE_TYPES_MAX];
    double absorbed;
    double rolls[ROLLS_MAX];
    bool missed, crit;
    const struct amounts *crit_adds;
    const struct scene *origin; /* where `crit_adds` is worked out */
};

#define EACH_PART(index, types) \
    for (uint64_t left_ = (types), index = 0; \
         left_ && ((index) = (uint64_t)__builtin_ctzll(left_), 1); left_ &= left_ - 1)

void hit_begin(struct hit *hit, const struct scene *origin, const struct amounts *crit_adds);
void hit_add(struct hit *hit, const struct damage_type_def *type, double amount);
double hit_total(const struct hit *hit);

/* What leaves the scene's source, before the target has any say. */
double stages_as_dealt(const struct scene *scene, const struct damage_type_def *type,
                       double amount);
/* `name` is the word of a `roll` stage. 0 if the scene's hit has not passed it. */
double stages_rolled(const struct scene *scene, const char *name);
/* The scene's source hits its target, who is alive. Shields are used up; settle the target's values
 * afterwards. Each part ends as a number that its pool can hold. The stages are left in
 * world.hit.steps. */
void stages_run(const struct scene *scene, struct hit *hit);
