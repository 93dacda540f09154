/* Copies of a store, each one whole SQLite file in one folder, named by when it was taken. These
 * block, use a connection of their own, and hold up no commit. */
#pragma once

#include "db/store.h"

struct backup {
    char *path; /* the caller's to free */
    int64_t bytes;
    int64_t mismatches; /* with its ledger; known only of one that was just taken or checked */
    int64_t wall_ms;
};

struct backups {
    struct backup *at;
    uint32_t count, capacity;
};

/* `setting` is backup.dir, which may be NULL. Returns a string to free. */
char *backups_folder(const char *database, const char *setting);

/* It gets its name only once it is on disk and has passed a check. Then all but the newest `keep`
 * are deleted. Makes the folder if its parent exists. `database` may be a URL; then it is a
 * rate_limited while another process takes one into that folder. */
bool backups_take(const char *database, const char *folder, int64_t wall_ms, int64_t keep,
                  struct backup *backup, struct error *error);
/* The same, of a database that is about to leave that format. It replaces any other such one of
 * that format, and nothing else deletes it. */
bool backups_take_before_upgrade(const char *database, const char *folder, int64_t wall_ms,
                                 int64_t format, struct backup *backup, struct error *error);

/* Newest first, and empty if the folder cannot be read. None is opened. */
struct backups backups_list(const char *folder);
void backups_free(struct backups *backups);
/* When the newest was written, or 0 if there is none. */
int64_t backups_newest_ms(const char *folder);
/* The last part of its path. */
const char *backup_name(const struct backup *backup);
/* When it was taken, or 0 if that is not a backup's name. */
int64_t backup_time_in_name(const char *name);
