/* Going back to a backup. Nothing is deleted or written over, and a crash at any point leaves the
 * old database, the new one, or none and a sign of that; doing it again then finishes the job. */
#pragma once

#include "db/backups.h"

/* In the folder of backups: those that a restore found bad, or went back past. */
#define ABANDONED_FOLDER "abandoned"

struct restore {
    const char *database, *folder;
    const char *wanted; /* a path or a backup's name; NULL for the newest good one */
    int64_t wall_ms;
    void (*on_skip)(void *context, const struct backup *backup, const char *why);
    void *context;

    /* The outcome. */
    struct backup backup;
    char *replaced; /* where the old database is now; NULL if there was none */
    int64_t abandoned;
};

/* Refuses while a server has the database. Free it whether or not this succeeds. */
bool restore_run(struct restore *restore, struct error *error);
void restore_free(struct restore *restore);

/* For a database that is missing or empty: refuses it as damaged if there has been a world. */
bool restore_check_nothing_lost(const char *database, const char *folder, struct error *error);

enum { AGE_TEXT_BYTES = 96 };
/* Such as "2030-01-01 06:00:00 UTC, 3 h 12 min ago". */
const char *restore_describe_age(const struct restore *restore, char text[AGE_TEXT_BYTES]);
