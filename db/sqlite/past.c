#include "db/past.h"

#include <inttypes.h>

#include "db/migrations.h"
#include "db/sqlite/file.h"

enum { FIRST_SCHEMA_WITH_LEDGER = 3, STEPS_BETWEEN_LOOKS = 100000 };

/* All that follows sees one moment. Close `*db` whether or not this succeeds. */
static bool begin_reading(const char *path, sqlite3 **db, struct error *error) {
    int64_t version = 0;
    if (!sqlite_connect(db, path, SQLITE_OPEN_READONLY, error)) return false;
    if (!sqlite_execute(*db, "BEGIN", error) ||
        !sqlite_query(*db, "PRAGMA user_version", &version, 1, error))
        return false;
    return (version >= FIRST_SCHEMA_WITH_LEDGER && version <= SCHEMA_VERSION) ||
           refuse(error, ERROR_WRONG_STATE, "%s",
                  version > SCHEMA_VERSION ? "it is from a newer questd" : "it has no ledger");
}

/* Frees `sql`. */
static bool select_numbers(sqlite3 *db, char *sql, int64_t *values, int count,
                           struct error *error) {
    const bool ok = sqlite_query(db, sql, values, count, error);
    free(sql);
    return ok;
}

/* The sequence still knows the last entry's number when that has been folded. */
static bool read_mark(sqlite3 *db, struct ledger_mark *mark, struct error *error) {
    int64_t found[2] = {0};
    const bool ok = sqlite_query(db,
                                 "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'ledger'), "
                                 "(SELECT wall_ms FROM ledger ORDER BY entry DESC LIMIT 1)",
                                 found, COUNT_OF(found), error);
    *mark = (struct ledger_mark){found[0], found[1]};
    return ok;
}

static bool read_character(sqlite3 *db, uint64_t id, struct past *past, struct error *error) {
    static const struct {
        enum table table;
        const char *owner, *order;
    } parts[] = {{TABLE_ITEMS, "character", "id"},
                 {TABLE_WALLETS, "character", "currency"},
                 {TABLE_QUESTS, "character", "quest"},
                 {TABLE_VARIABLES, "scope = 'character' AND owner", "name"}};
    bool ok = sqlite_select(db, memory_format("SELECT * FROM characters WHERE id = %" PRIu64, id),
                            TABLE_CHARACTERS, &past->rows, error) &&
              (past->rows.list.count ||
               refuse(error, ERROR_NOT_FOUND, "it has no character %" PRIu64, id));
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        ok = sqlite_select(db,
                           memory_format("SELECT * FROM %s WHERE account = %" PRId64
                                         " AND %s = '%" PRIu64 "' ORDER BY %s",
                                         table_specs[parts[i].table].name,
                                         past_character(past)->account, parts[i].owner, id,
                                         parts[i].order),
                           parts[i].table, &past->rows, error);
    return ok;
}

bool past_read(const char *path, uint64_t character, struct past *past, struct error *error) {
    sqlite3 *db = NULL;
    const bool ok = begin_reading(path, &db, error) && read_mark(db, &past->mark, error) &&
                    read_character(db, character, past, error);
    if (!ok) error_set(error, error->code, NULL, "%s: %s", path, error->message);
    sqlite3_close(db);
    return ok;
}

/* Entries are numbered without gaps, and the oldest are folded first. */
static bool check_reach(sqlite3 *db, const struct transfers *transfers, struct ledger_mark latest,
                        struct error *error) {
    const struct ledger_mark from = transfers->through;
    int64_t found[2] = {0};
    if (!select_numbers(db,
                        memory_format("SELECT (SELECT min(entry) FROM ledger), (SELECT wall_ms "
                                      "FROM ledger WHERE entry = %" PRId64 ")",
                                      from.entry),
                        found, COUNT_OF(found), error))
        return false;
    const int64_t first_kept = found[0] ? found[0] : latest.entry + 1;
    if (from.entry > latest.entry || (from.entry >= first_kept && found[1] != from.wall_ms))
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "other_history")),
                           "that save is from another database, or from a time that a restore has "
                           "undone");
    return first_kept <= from.entry + 1 || transfers->are_unwanted ||
           refuse_with(error, ERROR_WRONG_STATE, DETAILS(TEXT_DETAIL("reason", "folded")),
                       "the ledger has been folded past that save, so what has changed hands since "
                       "is unknown; with keep_holdings, all but items and currency can go back");
}

/* Splitting and merging count too, since they are how part of a stack reaches a stash, and within
 * one bag they sum to nothing. `content` is a stash that has shrunk into the character's overflow.
 *
 * A game's own logic passes things on with a `take` and a `give`. That shows as opposite changes
 * for two holders, close together, at one time and for one cause. */
#define CHANGES_HANDS \
    "cause IN ('trade', 'item.drop', 'item.pick_up', 'item.move', 'item.split', 'content') OR " \
    "(NOT instr(cause, '.') AND " \
    " cause NOT IN ('admin', 'equip', 'unequip', 'import', 'loot', 'rename', 'rollback') AND " \
    " EXISTS (SELECT 1 FROM ledger other " \
    "  WHERE other.entry BETWEEN own.entry - 256 AND own.entry + 256 AND " \
    "   other.wall_ms = own.wall_ms AND other.character != own.character AND " \
    "   (other.change < 0) != (own.change < 0) AND " \
    "   (other.def, other.cause, other.\"by\") = (own.def, own.cause, own.\"by\")))"

static bool read_sums(sqlite3 *db, int64_t character, struct transfers *transfers,
                      struct error *error) {
    return sqlite_select(
               db,
               memory_format("SELECT 0, 0, account, character, item, def, sum(change), '', "
                             "'' FROM ledger own NOT INDEXED WHERE entry > %" PRId64
                             " AND character = %" PRId64 " AND (" CHANGES_HANDS
                             ") GROUP BY item, def LIMIT %d",
                             transfers->through.entry, character, TRANSFERS_MAX + 1),
               TABLE_LEDGER, &transfers->sums, error) &&
           (transfers->sums.list.count <= TRANSFERS_MAX ||
            refuse(error, ERROR_LIMIT_REACHED, "over %d stacks have changed hands since that save",
                   TRANSFERS_MAX));
}

static bool find_elsewhere(sqlite3 *db, const struct past *past, struct transfers *transfers,
                           struct error *error) {
    transfers->elsewhere.count = 0;
    EACH (row, &past->rows.list) {
        if (row->table != TABLE_ITEMS) continue;
        const struct item_record *item = row->fields;
        int64_t count = 0;
        if (!select_numbers(db,
                            memory_format("SELECT count(*) FROM items WHERE id = %" PRId64
                                          " AND character != %" PRId64,
                                          item->id, item->character),
                            &count, 1, error))
            return false;
        if (count) array_push(&transfers->elsewhere, item->id);
    }
    return true;
}

static int is_cancelled(void *transfers) {
    return ((struct transfers *)transfers)->is_cancelled;
}

bool transfers_read(const char *path, const struct past *past, struct transfers *transfers,
                    struct error *error) {
    sqlite3 *db = NULL;
    struct ledger_mark latest = {0};
    bool ok = begin_reading(path, &db, error);
    if (ok) sqlite3_progress_handler(db, STEPS_BETWEEN_LOOKS, is_cancelled, transfers);
    ok = ok && read_mark(db, &latest, error) && check_reach(db, transfers, latest, error) &&
         (transfers->are_unwanted || (read_sums(db, past_character(past)->id, transfers, error) &&
                                      find_elsewhere(db, past, transfers, error)));
    transfers->through = latest;
    sqlite3_close(db);
    return ok;
}

void transfers_free(struct transfers *transfers) {
    records_free(&transfers->sums);
    array_free(&transfers->elsewhere);
}
