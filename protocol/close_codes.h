/* Why the server closes a websocket. */
#pragma once

#include <stdbool.h>

struct close_spec {
    unsigned code;
    const char *name, *doc;
    bool is_final; /* a client must not reconnect by itself */
};
/* Ends with a zeroed one. */
extern const struct close_spec close_specs[];
