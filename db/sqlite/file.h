/* Opening a SQLite file safely: alone, checked, and at today's schema. */
#pragma once

#include <sqlite3.h>

#include "db/store.h"

struct sqlite_file {
    sqlite3 *db;
    int lock; /* a descriptor, or -1 */
};

/* Locks and checks it, and writes nothing; `version` is 0 if it is empty. A NULL path opens a
 * database in memory. Close the file whether or not this succeeds. */
bool sqlite_file_open(struct sqlite_file *file, const char *path, int64_t *version,
                      struct error *error);
/* Makes it ready for writing, and brings it from that version to today's in one transaction. */
bool sqlite_file_upgrade(struct sqlite_file *file, int64_t version, struct error *error);
/* Only the second half of that. */
bool sqlite_migrate(sqlite3 *db, int64_t version, struct error *error);
/* Checks it in full and leaves a read open, without a lock or a migration. */
bool sqlite_file_open_to_read(struct sqlite_file *file, const char *path, int64_t *version,
                              struct error *error);
void sqlite_file_close(struct sqlite_file *file);

/* Creates the file if need be. Close `descriptor` unless it is negative, even after a failure. */
bool sqlite_lock(const char *path, int *descriptor, struct error *error);
/* Checks nothing. Close `db` whether or not this succeeds. */
bool sqlite_connect(sqlite3 **db, const char *path, int mode, struct error *error);

/* Always false. The fault is for store_fault_of. */
#define sqlite_refuse_as(fault, error, ...) \
    refuse_with(error, ERROR_STORAGE_UNAVAILABLE, sqlite_fault_details(fault), __VA_ARGS__)
const struct detail *sqlite_fault_details(enum store_fault fault);
/* Always false. Describes the connection's last error. */
bool sqlite_refuse(sqlite3 *db, struct error *error);
bool sqlite_execute(sqlite3 *db, const char *sql, struct error *error);
/* Runs a statement to its end, and keeps the first `count` columns of its one row. */
bool sqlite_query(sqlite3 *db, const char *sql, int64_t *values, int count, struct error *error);
/* Adds the statement's rows, whose columns are the table's, and resets it. */
bool sqlite_read_rows(sqlite3_stmt *statement, enum table table, struct records *rows,
                      struct error *error);
/* The same, for a statement that is run once. Frees `sql`. */
bool sqlite_select(sqlite3 *db, char *sql, enum table table, struct records *rows,
                   struct error *error);
