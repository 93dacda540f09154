/* Secrets that all the nodes of a world must share, and so keep in its database. */
#pragma once

#include "db/postgres/link.h"

#define SECRET_EXPORT_KEY "export_key"

/* Keeps the value, unless there is one of that name. */
bool secret_offer(struct link *link, const char *name, const char *value, struct error *error);
/* Adds the secret to `value`, if there is one. `offer` may be NULL. It uses a connection of its
 * own. */
bool secret_read(const char *url, const char *name, const char *offer, struct buffer *value,
                 struct error *error);
