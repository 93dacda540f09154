/* Whether a cast may go ahead. Nothing here changes anything. */
#pragma once

#include "game/world.h"

bool actors_are_enemies(const struct actor *attacker, const struct actor *other);
bool actors_are_allies(const struct actor *a, const struct actor *b);

bool cast_check_known(const struct world *world, const struct actor *caster,
                      const struct ability_def *ability, struct error *error);
/* Checks who or what it is aimed at and, if that is fine, puts the target into `scene`. */
bool cast_check_target(struct scene *scene, const struct cast *cast, struct error *error);
/* In these, the scene's holder is the caster. */
bool cast_check_requirement(const struct scene *scene, const struct ability_def *ability,
                            struct error *error);
bool cast_check_cooldown(const struct scene *scene, const struct ability_def *ability,
                         struct error *error);
bool cast_check_range(const struct scene *scene, const struct cast *cast, struct error *error);
bool cast_check_cost(const struct scene *scene, const struct ability_def *ability,
                     struct error *error);

double cast_cost(const struct scene *scene, const struct amount *cost);
