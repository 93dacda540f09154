/* The chance of each value that a formula may take. */
#pragma once

#include "content/formula.h"

enum { SPREAD_VALUES_MAX = 4096 };

struct spread {
    struct likelihood {
        double value, chance;
    } * at;
    uint32_t count, capacity;
};

/* False if that cannot be worked out: the formula uses `random`, draws inside one of the game's
 * functions, or has too many values. Free the spread either way. */
bool spread_of(const struct formula *formula, const struct scene *scene, struct spread *spread);
