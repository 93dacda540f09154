#include "db/sqlite/ledger.h"

#include <inttypes.h>

bool sqlite_history(sqlite3 *db, uint64_t item, int64_t after, struct records *rows,
                    struct error *error) {
    return sqlite_select(db,
                         memory_format("SELECT 0, 0, account, character, item, def, amount, "
                                       "'folded', '' FROM balances WHERE item = %" PRIu64
                                       " AND item != 0 AND %" PRId64 " = 0 "
                                       "UNION ALL SELECT * FROM ledger WHERE item = %" PRIu64
                                       " AND item != 0 AND entry > %" PRId64 " ORDER BY 1 LIMIT %d",
                                       item, after, item, after, HISTORY_ROWS_MAX),
                         TABLE_LEDGER, rows, error);
}

bool sqlite_flows(sqlite3 *db, int64_t first_day, struct records *rows, struct error *error) {
    return sqlite_select(db,
                         memory_format("SELECT min(day), currency, cause, \"by\", total(gained), "
                                       "total(lost) FROM flows WHERE day >= %" PRId64
                                       " GROUP BY 2, 3, 4 ORDER BY 2, 3, 4 LIMIT %d",
                                       first_day, FLOW_ROWS_MAX),
                         TABLE_FLOWS, rows, error);
}

bool sqlite_fold(sqlite3 *db, int64_t before_ms, uint64_t *folded, struct error *error) {
    int64_t found[2] = {0};
    /* Time never goes back, so those that are old enough come first. */
    char *sql = memory_format("SELECT count(*), max(entry) FROM (SELECT entry, wall_ms FROM ledger "
                              "ORDER BY entry LIMIT %d) WHERE wall_ms < %" PRId64,
                              FOLD_ROWS_MAX, before_ms);
    bool ok = sqlite_query(db, sql, found, COUNT_OF(found), error);
    free(sql);
    *folded = (uint64_t)found[0];
    if (!ok || !*folded) return ok;
    sql = memory_format(
        "BEGIN IMMEDIATE;"
        "INSERT INTO balances SELECT item, account, character, def, sum(change) FROM ledger WHERE "
        "entry <= %" PRId64 " GROUP BY 1, 2, 3, 4 "
        "ON CONFLICT DO UPDATE SET amount = amount + excluded.amount;"
        "DELETE FROM balances WHERE amount = 0 AND (item, account, character, def) IN (SELECT "
        "item, account, character, def FROM ledger WHERE entry <= %" PRId64 ");"
        "DELETE FROM ledger WHERE entry <= %" PRId64 "; COMMIT",
        found[1], found[1], found[1]);
    ok = sqlite_execute(db, sql, error);
    free(sql);
    if (!sqlite3_get_autocommit(db)) sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}
