#include "db/postgres/ledger.h"

#include "db/postgres/schema.h"
#include "db/store.h"

bool postgres_history(struct link *link, uint64_t item, int64_t after, struct records *rows,
                      struct error *error) {
    return link_select(
        link,
        "SELECT 0, 0, account, character, item, def, amount, 'folded', '' FROM balances"
        " WHERE item = $1 AND item != 0 AND $2 = 0 UNION ALL (SELECT * FROM ledger"
        " WHERE item = $1 AND item != 0 AND entry > $2 ORDER BY entry LIMIT $3)"
        " ORDER BY 1, 3, 4, 6 LIMIT $3",
        PARAMETERS(WHOLE_PARAMETER(item), WHOLE_PARAMETER(after),
                   WHOLE_PARAMETER(HISTORY_ROWS_MAX)),
        TABLE_LEDGER, rows, error);
}

bool postgres_flows(struct link *link, int64_t first_day, struct records *rows,
                    struct error *error) {
    return link_select(
        link,
        "SELECT min(day), currency, cause, by, least(sum(gained), $3), least(sum(lost), $3)"
        " FROM flows WHERE day >= $1 GROUP BY 2, 3, 4 ORDER BY 2, 3, 4 LIMIT $2",
        PARAMETERS(WHOLE_PARAMETER(first_day), WHOLE_PARAMETER(FLOW_ROWS_MAX),
                   WHOLE_PARAMETER(INT64_MAX)),
        TABLE_FLOWS, rows, error);
}

/* The nodes' clocks differ, so it stops at the first entry that is too young. */
static const char fold[] =
    "WITH oldest AS (SELECT entry, max(wall_ms) OVER (ORDER BY entry) AS latest_ms"
    "  FROM (SELECT entry, wall_ms FROM ledger ORDER BY entry LIMIT $2) AS first),"
    " taken AS (DELETE FROM ledger WHERE entry <= (SELECT max(entry) FROM oldest"
    "  WHERE latest_ms < $1 HAVING pg_try_advisory_xact_lock(" WORLD_KEY ", " LOCK_FOLD "))"
    "  RETURNING *),"
    " added AS (INSERT INTO balances SELECT item, account, character, def, sum(change)"
    "  FROM taken GROUP BY 1, 2, 3, 4 ON CONFLICT (item, account, character, def)"
    "  DO UPDATE SET amount = balances.amount + excluded.amount),"
    " noted AS (UPDATE meta SET folded_through = (SELECT max(entry) FROM taken)"
    "  WHERE folded_through < (SELECT max(entry) FROM taken))"
    " SELECT count(*) FROM taken";

bool postgres_fold(struct link *link, int64_t before_ms, uint64_t *folded, struct error *error) {
    const struct answer *answer = link_queue(
        link, fold, PARAMETERS(WHOLE_PARAMETER(before_ms), WHOLE_PARAMETER(FOLD_ROWS_MAX)));
    link_queue(link, "DELETE FROM balances WHERE amount = 0", NULL);
    const bool ok = link_send(link, error);
    *folded = ok ? (uint64_t)answer_whole(answer, 0, 0) : 0;
    return ok;
}
