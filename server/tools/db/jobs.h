/* The jobs of questd db. Each returns the exit status. */
#pragma once

#include "tools/cli.h"

int db_verify(const struct invocation *invocation, const char *file);
/* `wanted` may be NULL. */
int db_restore(const struct invocation *invocation, const char *wanted);
int db_backups(const struct invocation *invocation);
