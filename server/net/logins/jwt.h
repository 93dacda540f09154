/* Checks JSON Web Tokens (RFC 7519) from the studio's backend. The algorithm and the keys are the
 * operator's: nothing in a token chooses them. */
#pragma once

#include "base/arena.h"
#include "config/config.h"

enum { JWT_CHARACTERS_MAX = 8192 };

struct jwt_keys;

/* Leaves NULL in `*keys` if tokens are off, and leaves it alone on a failure. */
bool jwt_load_keys(struct jwt_keys **keys, const struct config *config, struct error *error);
/* Accepts NULL. */
void jwt_free_keys(struct jwt_keys *keys);

/* The `sub` of a good token, in `arena`; otherwise NULL. */
const char *jwt_subject(const struct jwt_keys *keys, const struct config *config,
                        struct arena *arena, const char *token, struct error *error);
