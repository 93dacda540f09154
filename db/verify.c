#include "db/verify.h"

static const char mismatches[] =
    "SELECT account, character, item, def, sum(held), sum(recorded) FROM ("
    "  SELECT account, character, id AS item, def, count AS held, 0 AS recorded FROM items"
    "  UNION ALL SELECT account, character, 0, currency, amount, 0 FROM wallets"
    "  UNION ALL SELECT account, character, item, def, 0, amount FROM balances"
    "  UNION ALL SELECT account, character, item, def, 0, change FROM ledger) AS parts"
    " GROUP BY 1, 2, 3, 4 HAVING sum(held) != sum(recorded) OR min(held) < 0 ORDER BY 1, 2, 3, 4";

static bool note_mismatch(void *context, const char *const *cells, struct error *error) {
    (void)error;
    struct verdict *verdict = context;
    const struct mismatch mismatch = {cell_whole(cells[0]), cell_whole(cells[1]),
                                      cell_whole(cells[2]), cells[3] ? cells[3] : "",
                                      cell_whole(cells[4]), cell_whole(cells[5])};
    verdict->mismatches++;
    if (verdict->report) verdict->report(verdict->context, &mismatch);
    return true;
}

bool verify_holdings(struct reader *reader, struct verdict *verdict, struct error *error) {
    verdict->schema = reader->format;
    verdict->has_ledger = reader->has_ledger;
    return reader_wholes(reader, &verdict->items, 1, error, "SELECT count(*) FROM items") &&
           reader_wholes(reader, &verdict->wallets, 1, error, "SELECT count(*) FROM wallets") &&
           (!reader->has_ledger ||
            (reader_wholes(reader, &verdict->entries, 1, error, "SELECT count(*) FROM ledger") &&
             reader->ops->visit(reader, (struct query){mismatches}, note_mismatch, verdict,
                                error)));
}

bool verify_database(const char *location, struct verdict *verdict, struct error *error) {
    struct reader *reader = reader_open(location, READ_CHECKED, error);
    const bool ok = reader && verify_holdings(reader, verdict, error);
    reader_close(reader);
    return ok;
}
