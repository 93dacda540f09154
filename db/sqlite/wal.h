/* The write-ahead log. SQLite reads one up to its first bad frame and drops the rest without a
 * word, which is right after a crash and loses acknowledged commits after damage. */
#pragma once

#include <stdbool.h>

/* Whether the log of that database holds anything. */
bool wal_exists(const char *database);
/* Whether a commit that had been synced lies at or past the first bad frame. Damage to the very
 * last commit looks like a power cut, and is not found. A server may be writing meanwhile. */
bool wal_is_damaged(const char *database);
