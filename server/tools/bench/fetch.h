/* One HTTP request, waited for. */
#pragma once

#include "tools/bench/stream.h"

struct fetch {
    const char *path;         /* under the target's */
    const char *json, *token; /* to POST, and as a bearer; either may be NULL */
    double patience_seconds;
};

/* Fills `body`, which is empty. Any status but 200 is refused. */
bool fetch(const struct target *target, struct fetch request, struct buffer *body,
           struct error *error);
