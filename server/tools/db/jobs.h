/* The jobs of questd db. Each returns the exit status. */
#pragma once

#include "tools/cli.h"

enum { DB_ALLOW_MISMATCHES }; /* its own options */

int db_copy(const struct invocation *invocation, const char *source, const char *target);
int db_reopen(const struct invocation *invocation, const char *url);
int db_verify(const struct invocation *invocation, const char *location);
/* `wanted` may be NULL. */
int db_restore(const struct invocation *invocation, const char *wanted);
int db_backups(const struct invocation *invocation);
