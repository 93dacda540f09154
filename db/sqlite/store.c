/* The store on one SQLite file. */
#include "db/store.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/id_map.h"
#include "base/log.h"
#include "db/migrations.h"
#include "db/restore.h"
#include "db/sql.h"
#include "db/sqlite/ledger.h"
#include "db/sqlite/purge.h"

struct sqlite_store {
    struct store store;
    struct sqlite_file file;
    sqlite3_stmt *put[TABLE_COUNT], *erase[TABLE_COUNT], *load[TABLE_COUNT], *find[LOOKUP_COUNT];
    sqlite3_stmt *search[SEARCH_COUNT], *begin, *count_commit, *end;
    struct id_map claimed; /* the lock on the file keeps other processes out */
};

static bool run(sqlite3_stmt *statement, struct error *error) {
    const bool ok = sqlite3_step(statement) == SQLITE_DONE ||
                    sqlite_refuse(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return ok;
}

static bool write_record(struct sqlite_store *self, const struct record *record,
                         struct error *error) {
    if (record->purges) return sqlite_purge(self->file.db, record, error);
    sqlite3_stmt *statement = record->erase ? self->erase[record->table] : self->put[record->table];
    int parameter = 0;
    EACH_COLUMN (column, record->table) {
        const void *value = (const char *)record->fields + column->offset;
        parameter++;
        if (record->erase ? column->role < COLUMN_KEY : column->role == COLUMN_SERIAL) continue;
        if (column->is_text)
            sqlite3_bind_text(statement, parameter, *(const char *const *)value, -1, SQLITE_STATIC);
        else sqlite3_bind_int64(statement, parameter, *(const int64_t *)value);
    }
    return run(statement, error);
}

static bool write_commit(struct sqlite_store *self, struct commit commit, struct error *error) {
    sqlite3_bind_int64(self->count_commit, 1, (int64_t)commit.number);
    sqlite3_bind_int64(self->count_commit, 2, commit.wall_ms);
    if (!run(self->count_commit, error)) return false;
    if (!sqlite3_changes(self->file.db)) return true;
    EACH (record, &commit.records->list) {
        if (!write_record(self, record, error)) return false;
    }
    return true;
}

static bool store_commit(struct store *store, struct commit commit, struct error *error) {
    struct sqlite_store *self = (struct sqlite_store *)store;
    if (run(self->begin, error) && write_commit(self, commit, error) && run(self->end, error))
        return true;
    if (!sqlite3_get_autocommit(self->file.db))
        sqlite3_exec(self->file.db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

static bool store_find(struct store *store, enum lookup lookup, const char *key,
                       struct records *found, struct error *error) {
    struct sqlite_store *self = (struct sqlite_store *)store;
    sqlite3_bind_text(self->find[lookup], 1, key, -1, SQLITE_STATIC);
    return sqlite_read_rows(self->find[lookup], lookup_specs[lookup].table, found, error);
}

static bool store_search(struct store *store, enum search search, const char *key, int64_t from,
                         struct records *rows, struct error *error) {
    sqlite3_stmt *statement = ((struct sqlite_store *)store)->search[search];
    sqlite3_bind_text(statement, 1, key, -1, SQLITE_STATIC);
    if (sqlite3_bind_parameter_count(statement) > 1) sqlite3_bind_int64(statement, 2, from);
    return sqlite_read_rows(statement, search_specs[search].table, rows, error);
}

static bool store_claim(struct store *store, uint64_t account, struct error *error) {
    struct sqlite_store *self = (struct sqlite_store *)store;
    if (id_map_get(&self->claimed, account))
        return refuse(error, ERROR_WRONG_STATE, "account %" PRIu64 " is claimed already", account);
    id_map_put(&self->claimed, account, self);
    return true;
}

static void store_release(struct store *store, uint64_t account) {
    id_map_remove(&((struct sqlite_store *)store)->claimed, account);
}

static bool store_load(struct store *store, uint64_t account, struct records *rows,
                       struct error *error) {
    struct sqlite_store *self = (struct sqlite_store *)store;
    for (enum table table = 0; table < TABLE_LEDGER; table++) {
        sqlite3_bind_int64(self->load[table], 1, (int64_t)account);
        if (!sqlite_read_rows(self->load[table], table, rows, error)) return false;
    }
    return true;
}

static bool store_reserve_ids(struct store *store, uint64_t count, uint64_t *first,
                              struct error *error) {
    int64_t end = 0;
    char *sql =
        memory_format("UPDATE meta SET next_id = next_id + %" PRIu64 " RETURNING next_id", count);
    const bool ok = sqlite_query(((struct sqlite_store *)store)->file.db, sql, &end, 1, error);
    free(sql);
    *first = (uint64_t)end - count;
    return ok;
}

static bool store_sweep(struct store *store, int64_t wall_ms, int64_t audit_from_ms,
                        struct error *error) {
    /* Time never goes back, so the audit entries that are old enough come first. */
    char *sql = memory_format(
        "DELETE FROM sessions WHERE token_hash IN (SELECT token_hash FROM sessions "
        "WHERE expires_ms <= %" PRId64 " LIMIT %d);"
        "DELETE FROM request_keys WHERE (account, key) IN (SELECT account, key FROM request_keys "
        "WHERE expires_ms <= %" PRId64 " LIMIT %d);"
        "DELETE FROM audit WHERE entry IN (SELECT entry FROM (SELECT entry, wall_ms FROM audit "
        "ORDER BY entry LIMIT %d) WHERE wall_ms < %" PRId64 ")",
        wall_ms, SWEEP_ROWS_MAX, wall_ms, SWEEP_ROWS_MAX, SWEEP_ROWS_MAX, audit_from_ms);
    const bool ok = sqlite_execute(((struct sqlite_store *)store)->file.db, sql, error);
    free(sql);
    return ok;
}

static bool store_history(struct store *store, uint64_t item, int64_t after, struct records *rows,
                          struct error *error) {
    return sqlite_history(((struct sqlite_store *)store)->file.db, item, after, rows, error);
}

static bool store_flows(struct store *store, int64_t first_day, struct records *rows,
                        struct error *error) {
    return sqlite_flows(((struct sqlite_store *)store)->file.db, first_day, rows, error);
}

static bool store_fold(struct store *store, int64_t before_ms, uint64_t *folded,
                       struct error *error) {
    return sqlite_fold(((struct sqlite_store *)store)->file.db, before_ms, folded, error);
}

static void store_close(struct store *store) {
    struct sqlite_store *self = (struct sqlite_store *)store;
    for (sqlite3_stmt *statement = NULL;
         self->file.db && (statement = sqlite3_next_stmt(self->file.db, NULL));)
        sqlite3_finalize(statement);
    sqlite_file_close(&self->file);
    id_map_free(&self->claimed);
    free(self);
}

static const struct store_ops sqlite_ops = {
    store_commit,      store_find,  store_search,  store_claim, store_release, store_load,
    store_reserve_ids, store_sweep, store_history, store_flows, store_fold,    store_close};

static bool prepare(struct sqlite_store *self, const char *sql, sqlite3_stmt **statement,
                    struct error *error) {
    return sqlite3_prepare_v3(self->file.db, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL) ==
               SQLITE_OK ||
           sqlite_refuse(self->file.db, error);
}

/* Empties `sql` for the next. */
static bool prepare_built(struct sqlite_store *self, struct buffer *sql, sqlite3_stmt **statement,
                          struct error *error) {
    const bool ok = prepare(self, buffer_text(sql), statement, error);
    buffer_free(sql);
    return ok;
}

static bool prepare_all(struct sqlite_store *self, struct error *error) {
    struct buffer sql = {0};
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        sql_put(&sql, table);
        if (!prepare_built(self, &sql, &self->put[table], error)) return false;
        sql_erase(&sql, table);
        if (!prepare_built(self, &sql, &self->erase[table], error)) return false;
        if (table >= TABLE_LEDGER) continue;
        sql_select(&sql, table, "account");
        if (!prepare_built(self, &sql, &self->load[table], error)) return false;
    }
    for (enum lookup lookup = 0; lookup < LOOKUP_COUNT; lookup++) {
        sql_select(&sql, lookup_specs[lookup].table, lookup_specs[lookup].column);
        if (!prepare_built(self, &sql, &self->find[lookup], error)) return false;
    }
    for (enum search search = 0; search < SEARCH_COUNT; search++) {
        sql_search(&sql, search);
        if (!prepare_built(self, &sql, &self->search[search], error)) return false;
    }
    return prepare(self, "BEGIN IMMEDIATE", &self->begin, error) &&
           prepare(self, "COMMIT", &self->end, error) &&
           prepare(self, "UPDATE meta SET last_commit = ?1, wall_ms = ?2 WHERE last_commit < ?1",
                   &self->count_commit, error);
}

static bool upgrade_after_backup(struct sqlite_file *file, const char *path, int64_t version,
                                 const char *folder, int64_t wall_ms, struct error *error) {
    struct backup backup;
    if (!backups_take_before_upgrade(path, folder, wall_ms, version, &backup, error))
        return sqlite_refuse_as(store_fault_of(error), error,
                                "it needs an upgrade, and no backup could be taken first: %s",
                                error->message);
    log_info("upgrading the database from format %" PRId64 " to %d; it is backed up to %s", version,
             SCHEMA_VERSION, backup.path);
    free(backup.path);
    return sqlite_file_upgrade(file, version, error) ||
           refuse(error, error->code, "its upgrade from format %" PRId64 " failed: %s", version,
                  error->message);
}

static bool open_file(struct sqlite_file *file, const char *path, const char *folder,
                      int64_t wall_ms, struct error *error) {
    /* Asked first as well, since opening would make the file. */
    if (folder && access(path, F_OK) != 0 && errno == ENOENT &&
        !restore_check_nothing_lost(path, folder, error))
        return false;
    int64_t version = 0;
    if (!sqlite_file_open(file, path, &version, error)) return false;
    if (folder && !version && !restore_check_nothing_lost(path, folder, error)) return false;
    return folder && version && version < SCHEMA_VERSION
               ? upgrade_after_backup(file, path, version, folder, wall_ms, error)
               : sqlite_file_upgrade(file, version, error);
}

struct store *store_open_with_backups(const char *path, const char *folder, int64_t wall_ms,
                                      struct error *error) {
    struct sqlite_store *self = memory_new(1, sizeof *self);
    self->file.lock = -1;
    int64_t meta[3] = {0};
    if (!open_file(&self->file, path, folder, wall_ms, error) || !prepare_all(self, error) ||
        !sqlite_query(self->file.db,
                      "UPDATE meta SET boots = boots + 1 RETURNING last_commit, boots, wall_ms",
                      meta, COUNT_OF(meta), error)) {
        error_set(error, error->code, sqlite_fault_details(store_fault_of(error)),
                  "cannot open the database %s: %s", path ? path : "in memory", error->message);
        store_close(&self->store);
        return NULL;
    }
    self->store = (struct store){.ops = &sqlite_ops,
                                 .last_commit = (uint64_t)meta[0],
                                 .boots = (uint64_t)meta[1],
                                 .wall_ms = meta[2]};
    return &self->store;
}

struct store *store_open_sqlite(const char *path, struct error *error) {
    return store_open_with_backups(path, NULL, 0, error);
}
