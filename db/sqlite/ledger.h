/* The ledger's own statements. */
#pragma once

#include "db/sqlite/file.h"
#include "db/store.h"

/* As in store_ops. */
bool sqlite_history(sqlite3 *db, uint64_t item, int64_t after, struct records *rows,
                    struct error *error);
bool sqlite_flows(sqlite3 *db, int64_t first_day, struct records *rows, struct error *error);
bool sqlite_fold(sqlite3 *db, int64_t before_ms, uint64_t *folded, struct error *error);
