/* Whether a condition could ever hold, from the least and the most that each part of it can be. */
#pragma once

#include "content/formula_tree.h"

struct possibilities {
    double highest_level;
    /* False if the answer to that question about that definition is always 0. */
    bool (*can_be)(const struct possibilities *possibilities, const struct question_spec *question,
                   const void *about);
};

/* True if there is no condition, or if it cannot be told. */
bool bounds_may_hold(const struct formula *condition, const struct possibilities *possibilities);
