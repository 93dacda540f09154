/* Whether a cast may go ahead. Nothing here changes anything. Each scene is an ability_scene. */
#pragma once

#include "game/world.h"

bool cast_check_known(const struct world *world, const struct actor *caster,
                      const struct ability_def *ability, struct error *error);
/* Fills in the default target, and drops what the ability has no use for. */
bool cast_take_aim(struct world *world, const struct actor *caster, struct cast *cast,
                   struct error *error);
/* Checks who or what it is aimed at and, if that is fine, puts the target into `scene`. */
bool cast_check_target(struct scene *scene, const struct cast *cast, struct error *error);
/* The tag of the caster's that interrupts it, or NULL. */
const struct tag_def *cast_blocking_tag(const struct world *world, const struct actor *caster,
                                        const struct ability_def *ability);
/* `requires`, and that nothing that interrupts it holds. */
bool cast_check_requirement(const struct scene *scene, struct error *error);
bool cast_check_combo(const struct scene *scene, struct error *error);
bool cast_check_cooldown(const struct scene *scene, struct error *error);
bool cast_check_range(const struct scene *scene, const struct cast *cast, struct error *error);
bool cast_check_cost(const struct scene *scene, struct error *error);
