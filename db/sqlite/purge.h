/* Erasing an account or a character with all that is its own. */
#pragma once

#include "db/sqlite/file.h"

/* For a record that records_purge made, inside its commit. */
bool sqlite_purge(sqlite3 *db, const struct record *record, struct error *error);
