/* The counters of a database, which must never go back, even when its contents do. */
#pragma once

#include "db/store.h"

struct counters {
    int64_t next_id, last_commit, boots, wall_ms;
};

/* Checks nothing else, so it may work on a damaged file. False, and all zero, if it does not. */
bool counters_read(const char *database, struct counters *counters);
/* Takes them past anything that a server could have reached in that time. */
void counters_leap(struct counters *counters, int64_t elapsed_ms);
/* Raises each of the database's that is lower, and syncs it. */
bool counters_raise(const char *database, const struct counters *least, struct error *error);
