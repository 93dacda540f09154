/* Opening a SQLite file safely: alone, checked, and at today's schema. */
#pragma once

#include <sqlite3.h>

#include "base/error.h"
#include "db/records.h"

struct sqlite_file {
    sqlite3 *db;
    int lock; /* a descriptor, or -1 */
};

/* A NULL path opens a database in memory. Close the file whether or not this succeeds. */
bool sqlite_file_open(struct sqlite_file *file, const char *path, struct error *error);
/* Checks it in full and leaves a read open, without a lock or a migration. */
bool sqlite_file_open_to_read(struct sqlite_file *file, const char *path, int64_t *version,
                              struct error *error);
void sqlite_file_close(struct sqlite_file *file);

/* Always false. Describes the connection's last error. */
bool sqlite_refuse(sqlite3 *db, struct error *error);
bool sqlite_execute(sqlite3 *db, const char *sql, struct error *error);
/* Runs a statement to its end, and keeps the first `count` columns of its one row. */
bool sqlite_query(sqlite3 *db, const char *sql, int64_t *values, int count, struct error *error);
/* Adds the statement's rows, whose columns are the table's, and resets it. */
bool sqlite_read_rows(sqlite3_stmt *statement, enum table table, struct records *rows,
                      struct error *error);
