/* Takes a hit through the game's stages. */
#pragma once

#include "game/world.h"

struct hit {
    uint64_t types; /* a bit for each that it has had a part of */
    double parts[DAMAGE_TYPES_MAX];
    double absorbed;
    bool missed, crit;
};

#define EACH_PART(index, hit) \
    for (uint64_t left_ = (hit)->types, index = 0; \
         left_ && ((index) = (uint64_t)__builtin_ctzll(left_), 1); left_ &= left_ - 1)

void hit_begin(struct hit *hit, const struct content *content);
void hit_add(struct hit *hit, const struct damage_type_def *type, double amount);
double hit_total(const struct hit *hit);

/* What leaves the scene's source, before the target has any say. */
double stages_as_dealt(const struct scene *scene, const struct damage_type_def *type,
                       double amount);
/* The scene's source hits its target, who is alive. Shields are used up; settle the target's values
 * afterwards. The stages are left in world.hit.steps. */
void stages_run(const struct scene *scene, struct hit *hit);
