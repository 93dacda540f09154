/* Copying a world between SQLite and PostgreSQL. A copy is of one moment. It is read back, compared
 * with what was sent, and verified, before it is kept. An error names the database at fault. */
#pragma once

#include "db/verify.h"

struct move {
    const char *source, *target; /* a path and a URL, in either order */
    const char *export_key;      /* for a URL to keep; may be NULL */
    bool allows_mismatches;
    struct verdict verdict; /* on the copy; its `report` may be set */

    /* The outcome. */
    int64_t rows, accounts, characters;
    int64_t mended_texts;  /* that were not UTF-8, which PostgreSQL insists on */
    int64_t running_nodes; /* at the source */
};

/* The source is only read, and no server may have it if it is a file. The target is an empty
 * database, or a file that is not there; if this fails or is cut short, it still is. */
bool move_world(struct move *move, struct error *error);
/* From a URL into an empty file, which the caller deletes after a failure. It is synced. */
bool move_into_file(struct move *move, struct error *error);
