/* Holds what a file says is held against its ledger. */
#include "db/sqlite/file.h"
#include "db/store.h"

enum { FIRST_SCHEMA_WITH_LEDGER = 3 };

static const char mismatches[] =
    "SELECT account, character, item, def, sum(held), sum(recorded) FROM ("
    "  SELECT account, character, id AS item, def, count AS held, 0 AS recorded FROM items"
    "  UNION ALL SELECT account, character, 0, currency, amount, 0 FROM wallets"
    "  UNION ALL SELECT account, character, item, def, 0, amount FROM balances"
    "  UNION ALL SELECT account, character, item, def, 0, change FROM ledger"
    ") GROUP BY 1, 2, 3, 4 HAVING sum(held) != sum(recorded) OR min(held) < 0 ORDER BY 1, 2, 3, 4";

static bool compare(sqlite3 *db, struct verdict *verdict, struct error *error) {
    sqlite3_stmt *row = NULL;
    int status = sqlite3_prepare_v2(db, mismatches, -1, &row, NULL);
    for (bool more = status == SQLITE_OK; more && (status = sqlite3_step(row)) == SQLITE_ROW;
         verdict->mismatches++) {
        const char *def = (const char *)sqlite3_column_text(row, 3);
        if (!verdict->report) continue;
        verdict->report(
            verdict->context,
            &(struct mismatch){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                               sqlite3_column_int64(row, 2), def ? def : "",
                               sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)});
    }
    const bool ok = status == SQLITE_DONE || sqlite_refuse(db, error);
    sqlite3_finalize(row);
    return ok;
}

bool sqlite_verify(const char *path, struct verdict *verdict, struct error *error) {
    struct sqlite_file file;
    bool ok = sqlite_file_open_to_read(&file, path, &verdict->schema, error) &&
              sqlite_query(file.db, "SELECT count(*) FROM items", &verdict->items, 1, error) &&
              sqlite_query(file.db, "SELECT count(*) FROM wallets", &verdict->wallets, 1, error);
    verdict->has_ledger = verdict->schema >= FIRST_SCHEMA_WITH_LEDGER;
    if (ok && verdict->has_ledger)
        ok = sqlite_query(file.db, "SELECT count(*) FROM ledger", &verdict->entries, 1, error) &&
             compare(file.db, verdict, error);
    sqlite_file_close(&file);
    return ok;
}

bool store_verify_sqlite(const char *path, struct verdict *verdict, struct error *error) {
    return sqlite_verify(path, verdict, error) ||
           sqlite_refuse_as(store_fault_of(error), error, "%s: %s", path, error->message);
}
