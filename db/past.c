#include "db/past.h"

#include <inttypes.h>

/* The ledger is summed this many entries at a time, so that a reading can be cancelled. */
enum { ENTRIES_PER_STEP = 250000 };

static struct reader *begin_reading(const char *location, struct error *error) {
    struct reader *reader = reader_open(location, READ_SETTLED, error);
    if (!reader || reader->has_ledger) return reader;
    error_set(error, ERROR_WRONG_STATE, NULL, "it has no ledger");
    reader_close(reader);
    return NULL;
}

static bool read_mark(struct reader *reader, int64_t entry, struct ledger_mark *mark,
                      struct error *error) {
    mark->entry = entry;
    return reader_wholes(reader, &mark->wall_ms, 1, error,
                         "SELECT wall_ms FROM ledger WHERE entry = %" PRId64, mark->entry);
}

static bool read_character(struct reader *reader, uint64_t id, struct past *past,
                           struct error *error) {
    static const struct {
        enum table table;
        const char *owner, *order;
    } parts[] = {{TABLE_ITEMS, "character", "id"},
                 {TABLE_WALLETS, "character", "currency"},
                 {TABLE_QUESTS, "character", "quest"},
                 {TABLE_VARIABLES, "scope = 'character' AND owner", "name"}};
    bool ok = reader_records(reader, TABLE_CHARACTERS, &past->rows, error,
                             "SELECT * FROM characters WHERE id = %" PRIu64, id) &&
              (past->rows.list.count ||
               refuse(error, ERROR_NOT_FOUND, "it has no character %" PRIu64, id));
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        ok = reader_records(reader, parts[i].table, &past->rows, error,
                            "SELECT * FROM %s WHERE account = %" PRId64 " AND %s = '%" PRIu64
                            "' ORDER BY %s",
                            table_specs[parts[i].table].name, past_character(past)->account,
                            parts[i].owner, id, parts[i].order);
    return ok;
}

bool past_read(const char *location, uint64_t character, struct past *past, struct error *error) {
    struct reader *reader = begin_reading(location, error);
    const bool ok = reader && read_mark(reader, reader->last_entry, &past->mark, error) &&
                    read_character(reader, character, past, error);
    reader_close(reader);
    return ok || reader_blame(location, error);
}

/* The oldest entries are folded first. */
static bool check_reach(struct reader *reader, const struct transfers *transfers,
                        struct error *error) {
    const struct ledger_mark from = transfers->through;
    struct ledger_mark found;
    if (!read_mark(reader, from.entry, &found, error)) return false;
    if (from.entry > reader->last_entry ||
        (from.entry > reader->folded_through && found.wall_ms != from.wall_ms))
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "other_history")),
                           "that save is from another database, or from a time that a restore has "
                           "undone");
    return reader->folded_through <= from.entry || transfers->are_unwanted ||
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
    "(cause NOT LIKE '%%.%%' AND " \
    " cause NOT IN ('admin', 'equip', 'unequip', 'import', 'loot', 'rename', 'rollback') AND " \
    " EXISTS (SELECT 1 FROM ledger other " \
    "  WHERE other.entry BETWEEN own.entry - %d AND own.entry + %d AND " \
    "   other.wall_ms = own.wall_ms AND other.character != own.character AND " \
    "   (other.change < 0) != (own.change < 0) AND " \
    "   (other.def, other.cause, other.\"by\") = (own.def, own.cause, own.\"by\")))"

/* How far apart such changes may be. The entries of other nodes can come between them. */
static const int partner_distances[DIALECT_COUNT] = {
    [DIALECT_SQLITE] = 256, [DIALECT_POSTGRES] = 8192};

static bool read_sums(struct reader *reader, int64_t character, struct transfers *transfers,
                      struct error *error) {
    const int distance = partner_distances[reader->dialect];
    for (int64_t after = transfers->through.entry; after < reader->last_entry;
         after += ENTRIES_PER_STEP) {
        if (transfers->is_cancelled) return refuse(error, ERROR_STORAGE_UNAVAILABLE, "interrupted");
        if (!reader_records(
                reader, TABLE_LEDGER, &transfers->sums, error,
                "SELECT 0, 0, min(account), min(character), item, def, sum(change), '', '' "
                "FROM ledger own WHERE entry > %" PRId64 " AND entry <= %" PRId64
                " AND character = %" PRId64 " AND (" CHANGES_HANDS
                ") GROUP BY item, def ORDER BY item, def LIMIT %d",
                after, after + ENTRIES_PER_STEP, character, distance, distance, TRANSFERS_MAX + 1))
            return false;
        if (transfers->sums.list.count > TRANSFERS_MAX)
            return refuse(error, ERROR_LIMIT_REACHED,
                          "over %d stacks have changed hands since that save", TRANSFERS_MAX);
    }
    return true;
}

static bool note_elsewhere(void *context, const char *const *cells, struct error *error) {
    (void)error;
    array_push(&((struct transfers *)context)->elsewhere, cell_whole(cells[0]));
    return true;
}

static bool find_elsewhere(struct reader *reader, const struct past *past,
                           struct transfers *transfers, struct error *error) {
    struct buffer sql = {0};
    buffer_format(&sql, "SELECT id FROM items WHERE character != %" PRId64 " AND id IN (0",
                  past_character(past)->id);
    EACH (row, &past->rows.list) {
        if (row->table == TABLE_ITEMS)
            buffer_format(&sql, ", %" PRId64, ((const struct item_record *)row->fields)->id);
    }
    buffer_add_text(&sql, ") ORDER BY id");
    transfers->elsewhere.count = 0;
    const bool ok = reader->ops->visit(reader, (struct query){buffer_text(&sql)}, note_elsewhere,
                                       transfers, error);
    buffer_free(&sql);
    return ok;
}

bool transfers_read(const char *location, const struct past *past, struct transfers *transfers,
                    struct error *error) {
    struct reader *reader = begin_reading(location, error);
    struct ledger_mark latest = {0};
    const bool ok = reader && read_mark(reader, reader->last_entry, &latest, error) &&
                    check_reach(reader, transfers, error) &&
                    (transfers->are_unwanted ||
                     (read_sums(reader, past_character(past)->id, transfers, error) &&
                      find_elsewhere(reader, past, transfers, error)));
    transfers->through = latest;
    reader_close(reader);
    return ok;
}

void transfers_free(struct transfers *transfers) {
    records_free(&transfers->sums);
    array_free(&transfers->elsewhere);
}
