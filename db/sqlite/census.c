/* Counts the saved characters that hold given definitions. */
#include "base/json_writer.h"
#include "db/sqlite/file.h"
#include "db/store.h"

/* clang-format off */
static const char query[] =
    "WITH wanted AS MATERIALIZED (SELECT key AS place, value ->> 0 AS kind, value ->> 1 AS id FROM json_each(?1)),"
    /* A character's state, and that of each of its units. */
    " states AS (SELECT id AS who, state FROM characters"
    "   UNION ALL SELECT characters.id, unit.value FROM characters, json_each(state, '$.units') AS unit),"
    " sections (name, kind) AS (VALUES ('learned', 'abilities'), ('skills', 'skills'), ('allocated', 'stats'),"
    "   ('aspects', 'items'), ('runs', 'runs')),"
    /* What is in a stash counts for every character of its account. */
    " carried AS (SELECT characters.id AS who, def, roll FROM items JOIN characters USING (account)"
    "   WHERE items.character IN (characters.id, 0)),"
    " held (who, kind, id) AS ("
    "   SELECT who, 'items', def FROM carried"
    "   UNION ALL SELECT who, 'rarities', roll ->> 'rarity' FROM carried WHERE roll IS NOT NULL"
    "   UNION ALL SELECT who, 'affixes', affix.value ->> 0 FROM carried, json_each(roll, '$.affixes') AS affix"
    "   UNION ALL SELECT character, 'currencies', currency FROM wallets WHERE amount > 0"
    "   UNION ALL SELECT character, 'quests', quest FROM quests"
    "   UNION ALL SELECT id, 'actors', class FROM characters"
    "   UNION ALL SELECT who, 'actors', state ->> 'def' FROM states"
    "   UNION ALL SELECT id, 'zones', state ->> 'zone' FROM characters"
    "   UNION ALL SELECT who, 'effects', effect.value ->> 'def' FROM states, json_each(state, '$.effects') AS effect"
    "   UNION ALL SELECT who, kind, entry.key FROM states, sections, json_each(state, '$.' || name) AS entry"
    "   UNION ALL SELECT characters.id, iif(scope IN ('unlock', 'achievement'), scope || 's', 'variables'), variables.name"
    "     FROM variables JOIN characters USING (account) WHERE owner IN ('', CAST(characters.id AS TEXT))),"
    " found AS MATERIALIZED (SELECT DISTINCT place, who FROM held JOIN wanted USING (kind, id))"
    " SELECT place, count(*) FROM found GROUP BY place UNION ALL SELECT -1, count(DISTINCT who) FROM found";
/* clang-format on */

static bool count(sqlite3 *db, const char *wanted, struct census *census, struct error *error) {
    sqlite3_stmt *row = NULL;
    int status = sqlite3_prepare_v2(db, query, -1, &row, NULL);
    if (status == SQLITE_OK) status = sqlite3_bind_text(row, 1, wanted, -1, SQLITE_STATIC);
    for (const bool is_ready = status == SQLITE_OK;
         is_ready && (status = sqlite3_step(row)) == SQLITE_ROW;) {
        const int64_t place = sqlite3_column_int64(row, 0);
        *(place < 0 ? &census->characters : &census->list.at[place].characters) =
            sqlite3_column_int64(row, 1);
    }
    const bool ok = status == SQLITE_DONE || sqlite_refuse(db, error);
    sqlite3_finalize(row);
    return ok;
}

bool store_census_sqlite(const char *path, struct census *census, struct error *error) {
    enum { BUSY_WAIT_MS = 5000 };
    struct buffer wanted = {0};
    write_array(&wanted, NULL);
    EACH (entry, &census->list) {
        write_array(&wanted, NULL);
        write_text(&wanted, NULL, entry->kind);
        write_text(&wanted, NULL, entry->id);
        write_array_end(&wanted);
    }
    write_array_end(&wanted);
    /* Not by sqlite_file_open_to_read: in the server's own process, closing any other descriptor of
     * the file would drop its locks. */
    sqlite3 *db = NULL;
    bool ok = sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK ||
              sqlite_refuse(db, error);
    if (ok) sqlite3_busy_timeout(db, BUSY_WAIT_MS);
    ok = ok && count(db, buffer_text(&wanted), census, error);
    sqlite3_close(db);
    buffer_free(&wanted);
    return ok;
}
