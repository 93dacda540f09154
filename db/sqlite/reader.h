/* A reader of a SQLite file. */
#pragma once

#include "db/reader.h"
#include "db/sqlite/file.h"

/* As reader_open. One process writes a file, so each moment of it is settled. */
struct reader *sqlite_reader_open(const char *path, unsigned how, struct error *error);
/* Takes a connection to a database of today's format. */
struct reader *sqlite_reader_of(sqlite3 *db);
