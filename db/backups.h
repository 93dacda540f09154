/* Copies of a SQLite store, each one whole file in one folder, named by when it was taken. These
 * block, use a connection of their own, and hold up no commit. */
#pragma once

#include "db/store.h"

struct backup {
    char *path; /* the caller's to free */
    int64_t bytes;
    int64_t mismatches; /* with its ledger */
};

/* It gets its name only once it is on disk and has passed a check. Then all but the newest `keep`
 * are deleted. Makes the folder if its parent exists. */
bool backups_take(const char *database, const char *folder, int64_t wall_ms, int64_t keep,
                  struct backup *backup, struct error *error);
/* When the newest was written, or 0 if there is none. */
int64_t backups_newest_ms(const char *folder);
