#include "db/draft.h"

#include <inttypes.h>

#include "db/sqlite/reader.h"

struct sqlite_draft {
    struct draft draft;
    sqlite3 *db; /* the reader's */
    sqlite3_stmt *insert;
};

static bool prepare_insert(struct sqlite_draft *self, const struct table_spec *table,
                           struct error *error) {
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT INTO %s (", table->name);
    world_add_columns(&sql, table);
    for (const struct column *column = table->columns; column->name; column++)
        buffer_add_text(&sql, column == table->columns ? ") VALUES (?" : ", ?");
    buffer_add_char(&sql, ')');
    const int status = sqlite3_prepare_v2(self->db, buffer_text(&sql), -1, &self->insert, NULL);
    buffer_free(&sql);
    return status == SQLITE_OK || sqlite_refuse(self->db, error);
}

/* A column of integers takes their digits. */
static bool add(struct draft *draft, const struct table_spec *table, const char *const *cells,
                struct error *error) {
    struct sqlite_draft *self = (struct sqlite_draft *)draft;
    if (!self->insert && !prepare_insert(self, table, error)) return false;
    for (int i = 0; table->columns[i].name; i++)
        sqlite3_bind_text(self->insert, i + 1, cells[i], -1, SQLITE_STATIC);
    const bool ok = sqlite3_step(self->insert) == SQLITE_DONE || sqlite_refuse(self->db, error);
    sqlite3_reset(self->insert);
    return ok;
}

static bool flush(struct draft *draft, struct error *error) {
    (void)error;
    struct sqlite_draft *self = (struct sqlite_draft *)draft;
    sqlite3_finalize(self->insert);
    self->insert = NULL;
    return true;
}

/* A restore takes the backup with the highest commit for the newest. Nodes count their commits
 * apart, so the time stands in: it is above any count from before the world left its file. */
static bool commit(struct draft *draft, const struct world_counters *counters,
                   struct error *error) {
    char *sql = memory_format("UPDATE meta SET next_id = %" PRId64 ", boots = %" PRId64
                              ", wall_ms = %" PRId64 ";"
                              "UPDATE meta SET last_commit = wall_ms;"
                              "DELETE FROM sqlite_sequence WHERE name IN ('audit', 'ledger');"
                              "INSERT INTO sqlite_sequence VALUES ('audit', %" PRId64
                              "), ('ledger', %" PRId64 "); COMMIT",
                              counters->next_id, counters->boots, counters->wall_ms,
                              counters->last_audit_entry, counters->last_ledger_entry);
    const bool ok = sqlite_execute(((struct sqlite_draft *)draft)->db, sql, error);
    free(sql);
    return ok;
}

static void close_draft(struct draft *draft) {
    flush(draft, NULL);
    reader_close(draft->reader);
    free(draft);
}

struct draft *sqlite_draft_open(const char *path, struct error *error) {
    static const struct draft_ops ops = {add, flush, commit, close_draft};
    sqlite3 *db = NULL;
    if (!sqlite_connect(&db, path, SQLITE_OPEN_READWRITE, error) ||
        !sqlite_execute(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", error) ||
        !sqlite_migrate(db, 0, error) || !sqlite_execute(db, "BEGIN", error)) {
        sqlite3_close(db);
        return NULL;
    }
    const struct sqlite_draft self = {{&ops, sqlite_reader_of(db)}, db};
    return memory_copy(&self, sizeof self);
}
