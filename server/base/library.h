/* Shared libraries that are loaded only when a setting asks for them. */
#pragma once

#include <stddef.h>

#include "base/error.h"

struct library_symbol {
    const char *name;
    size_t offset; /* of its member, in a struct of pointers to functions */
};

/* Fills in `functions`. The library stays loaded until the process ends. */
bool library_load(const char *file, const struct library_symbol *symbols, size_t count,
                  void *functions, struct error *error);
