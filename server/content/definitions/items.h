/* Currencies, slots and items. */
#pragma once

#include "content/definitions/core.h"

struct currency_def {
    struct definition is;
    int64_t max;
};

struct slot_def {
    struct definition is;
    const char *takes;
};

struct item_def {
    struct definition is;
    const char *slot;
    int64_t stack;
    const struct formula *requirement;
    struct grants grants;
    struct script on_use;
    bool consumed;
    LIST(const struct slot_def *) fits;
};
