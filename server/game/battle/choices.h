/* What a fighter could cast now, and at whom. Nothing here changes anything. */
#pragma once

#include "game/abilities/known.h"
#include "game/battle/battle.h"

/* That ability aimed at `target`, or at where it stands, if the turn and the ability's own rules
 * allow it. */
bool choices_check(struct world *world, struct actor *caster, const struct ability_def *ability,
                   const struct actor *target, struct cast *cast, struct error *error);
/* The first that it could cast, at anyone. */
bool choices_find_any(struct world *world, struct actor *caster, struct cast *cast);
