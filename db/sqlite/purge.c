#include "db/sqlite/purge.h"

#include <inttypes.h>

/* The audit log keeps who did what and when. Its arguments may hold names and reasons. */
#define BLANK_AUDIT "UPDATE audit SET arguments = '{}' WHERE subject = %" PRId64

static void write_account_purge(struct buffer *sql, int64_t account) {
    for (enum table table = 0; table < TABLE_LEDGER; table++)
        buffer_format(sql, "DELETE FROM %s WHERE account = %" PRId64 ";", table_specs[table].name,
                      account);
    buffer_format(sql, BLANK_AUDIT, account);
}

/* Its receipts stay, so that it gets no grant twice if it is brought back. */
static void write_character_purge(struct buffer *sql, const struct character_record *character) {
    static const char *const places[] = {"characters WHERE id", "items WHERE character",
                                         "wallets WHERE character", "quests WHERE character",
                                         "variables WHERE scope = 'character' AND owner"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        buffer_format(sql, "DELETE FROM %s = '%" PRId64 "' AND account = %" PRId64 ";", places[i],
                      character->id, character->account);
    buffer_format(sql,
                  BLANK_AUDIT " AND CASE WHEN json_valid(arguments) THEN EXISTS (SELECT 1 FROM "
                              "json_tree(arguments) WHERE key IN ('character', 'actor') AND "
                              "CAST(atom AS INTEGER) = %" PRId64 ") END",
                  character->account, character->id);
}

bool sqlite_purge(sqlite3 *db, const struct record *record, struct error *error) {
    struct buffer sql = {0};
    if (record->table == TABLE_CHARACTERS) write_character_purge(&sql, record->fields);
    else write_account_purge(&sql, ((const struct account_record *)record->fields)->account);
    const bool ok = sqlite_execute(db, buffer_text(&sql), error);
    buffer_free(&sql);
    return ok;
}
