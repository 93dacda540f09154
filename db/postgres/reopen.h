/* Makes a PostgreSQL database that has gone back in time safe to serve. */
#pragma once

#include "base/error.h"

struct reopening {
    int64_t saved_ms; /* the last wall time that it knew of */
    int64_t nodes;    /* that were struck off, with their leases and letters */
};

/* Its ids and epochs leap past all that nodes could have used since. Refuses while a node runs.
 * Doing it again does no harm. */
bool reopen_database(const char *url, int64_t wall_ms, struct reopening *outcome,
                     struct error *error);
