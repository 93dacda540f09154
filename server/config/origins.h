/* The web pages that may open a websocket, as their Origin header names them. */
#pragma once

#include "base/error.h"

enum { ORIGINS_MAX = 32, ORIGIN_BYTES_MAX = 255 };

/* A zeroed one is empty, and allows any. */
struct origins {
    char at[ORIGINS_MAX][ORIGIN_BYTES_MAX + 1];
    uint32_t count;
};

/* Adds scheme://host with a port if need be, `null`, or `*` for any. A host may start with `*.`,
 * which stands for its subdomains at any depth. */
bool origins_add(struct origins *origins, const char *text, struct error *error);
bool origins_allow(const struct origins *origins, const char *origin);
