/* Counts the saved characters that hold given definitions. */
#pragma once

#include "db/reader.h"

struct census_entry {
    const char *kind, *id; /* the kind as the game's files spell it */
    int64_t characters;
};

/* How many saved characters hold each of some definitions, and any of them. */
struct census {
    ARRAY(struct census_entry) list;
    int64_t characters;
};

/* Only reads, on a connection of its own, so a running server's commits do not wait for it. */
bool census_take(const char *location, struct census *census, struct error *error);
