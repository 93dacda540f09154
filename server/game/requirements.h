/* The refusal for a `requires` that does not hold. */
#pragma once

#include "game/world.h"

/* `noun` is static, and says what `owner` is. Quotes the formula unless it names something hidden.
 */
bool requirement_check(const struct scene *scene, const struct formula *requirement,
                       const char *noun, const struct definition *owner, struct error *error);
