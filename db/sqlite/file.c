#include "db/sqlite/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/migrations.h"

enum {
    APPLICATION_ID = 0x51535444 /* "QSTD" */,
    BUSY_WAIT_MS = 1000,
    HEADER_BYTES = 100,
    RECORD_BYTES_MAX = 256
};

bool sqlite_refuse(sqlite3 *db, struct error *error) {
    const int code = sqlite3_errcode(db);
    const int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(db) : 0;
    return refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s%s%s", sqlite3_errmsg(db), cause ? ": " : "",
                  cause ? strerror(cause) : "");
}

bool sqlite_execute(sqlite3 *db, const char *sql, struct error *error) {
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK || sqlite_refuse(db, error);
}

bool sqlite_query(sqlite3 *db, const char *sql, int64_t *values, int count, struct error *error) {
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    if (status == SQLITE_OK) status = sqlite3_step(statement);
    const bool has_row = status == SQLITE_ROW;
    for (int i = 0; has_row && i < count; i++) values[i] = sqlite3_column_int64(statement, i);
    if (has_row) status = sqlite3_step(statement);
    if (status != SQLITE_DONE && status != SQLITE_ROW) sqlite_refuse(db, error);
    else if (!has_row || status == SQLITE_ROW)
        error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL,
                  "it is damaged: its 'meta' table should have one row");
    sqlite3_finalize(statement);
    return has_row && status == SQLITE_DONE;
}

/* flock does not touch SQLite's own locks, so other programs can still read the file. */
static bool take_lock(struct sqlite_file *file, const char *path, struct error *error) {
    file->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file->lock < 0)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                      errno == ENOENT ? "its folder does not exist" : strerror(errno));
    if (flock(file->lock, LOCK_EX | LOCK_NB) == 0) return true;
    return refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                  errno == EWOULDBLOCK ? "it is in use by another questd" : strerror(errno));
}

static bool check_integrity(sqlite3 *db, const char *pragma, struct error *error) {
    sqlite3_stmt *statement = NULL;
    bool ok = sqlite3_prepare_v2(db, pragma, -1, &statement, NULL) == SQLITE_OK &&
              sqlite3_step(statement) == SQLITE_ROW;
    const char *verdict = ok ? (const char *)sqlite3_column_text(statement, 0) : NULL;
    if (!verdict) ok = sqlite_refuse(db, error);
    else if (!text_equal(verdict, "ok"))
        ok = refuse(error, ERROR_STORAGE_UNAVAILABLE, "it is damaged: %s", verdict);
    sqlite3_finalize(statement);
    return ok;
}

static int probe_table(void *db, int columns, char **values, char **names) {
    (void)columns;
    (void)names;
    return sqlite3_exec(db, values[0], NULL, NULL, NULL);
}

/* It has each table of its version, so that a damaged file is refused before it is migrated. */
static bool check_tables(sqlite3 *db, int64_t version, struct error *error) {
    static const char probes[] =
        "SELECT format('SELECT * FROM %s LIMIT 0', name) FROM sqlite_schema WHERE type = 'table'";
    sqlite3 *model = NULL;
    bool ok = sqlite3_open(":memory:", &model) == SQLITE_OK || sqlite_refuse(model, error);
    for (int64_t step = 0; ok && step < version; step++)
        ok = sqlite_execute(model, sqlite_migrations[step], error);
    ok = ok && (sqlite3_exec(model, probes, probe_table, db, NULL) == SQLITE_OK ||
                sqlite_refuse(db, error));
    sqlite3_close(model);
    return ok;
}

/* Only reads. */
static bool inspect(sqlite3 *db, int64_t *version, struct error *error) {
    int64_t application = 0;
    int64_t objects = 0;
    if (!sqlite_query(db, "PRAGMA application_id", &application, 1, error) ||
        !sqlite_query(db, "PRAGMA user_version", version, 1, error) ||
        !sqlite_query(db, "SELECT count(*) FROM sqlite_schema", &objects, 1, error))
        return false;
    const bool is_empty = !application && !*version && !objects;
    if (!is_empty && (application != APPLICATION_ID || *version < 1))
        return refuse(error, ERROR_STORAGE_UNAVAILABLE, "it is not a questd database");
    if (*version > SCHEMA_VERSION)
        return refuse(
            error, ERROR_STORAGE_UNAVAILABLE,
            "it is from a newer questd: its schema is version %lld, and this one knows up to %d",
            (long long)*version, SCHEMA_VERSION);
    int64_t boots = 0;
    return check_integrity(db, "PRAGMA quick_check(1)", error) &&
           check_tables(db, *version, error) &&
           (is_empty || sqlite_query(db, "SELECT boots FROM meta", &boots, 1, error));
}

/* SQLite would take a file of one byte for an empty database. */
static bool check_size(const struct sqlite_file *file, struct error *error) {
    const off_t size = lseek(file->lock, 0, SEEK_END);
    return size <= 0 || size >= HEADER_BYTES ||
           refuse(error, ERROR_STORAGE_UNAVAILABLE, "it is not a questd database");
}

static bool migrate(sqlite3 *db, int64_t version, struct error *error) {
    if (version == SCHEMA_VERSION) return true;
    bool ok = sqlite_execute(db, "BEGIN IMMEDIATE", error);
    for (; ok && version < SCHEMA_VERSION; version++)
        ok = sqlite_execute(db, sqlite_migrations[version], error);
    char *finish = memory_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                                 APPLICATION_ID, SCHEMA_VERSION);
    ok = ok && sqlite_execute(db, finish, error);
    free(finish);
    return ok;
}

static bool has_log(const char *path) {
    char *log = memory_format("%s-wal", path);
    struct stat status;
    const bool found = stat(log, &status) == 0 && status.st_size > 0;
    free(log);
    return found;
}

static bool connect_to(struct sqlite_file *file, const char *path, int mode, struct error *error) {
    /* The prefix keeps SQLite from reading a path as ":memory:" or as a URI. */
    char *name =
        path ? memory_format("%s%s", *path == '/' ? "" : "./", path) : memory_copy_text(":memory:");
    const int status = sqlite3_open_v2(name, &file->db, mode | SQLITE_OPEN_NOMUTEX, NULL);
    free(name);
    return status == SQLITE_OK || sqlite_refuse(file->db, error);
}

bool sqlite_file_open(struct sqlite_file *file, const char *path, struct error *error) {
    *file = (struct sqlite_file){.lock = -1};
    if (path && !(take_lock(file, path, error) && check_size(file, error))) return false;
    if (!connect_to(file, path, SQLITE_OPEN_READWRITE, error)) return false;
    sqlite3_busy_timeout(file->db, BUSY_WAIT_MS);
    /* Closing folds the log into the file, and one that is refused must stay as it was. */
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, path && has_log(path), NULL);
    int64_t version = 0;
    if (!inspect(file->db, &version, error)) return false;
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return sqlite_execute(file->db,
                          "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA "
                          "journal_size_limit = 67108864",
                          error) &&
           migrate(file->db, version, error);
}

bool sqlite_file_open_to_read(struct sqlite_file *file, const char *path, int64_t *version,
                              struct error *error) {
    *file = (struct sqlite_file){.lock = -1};
    /* A read-only connection cannot delete the empty log and its index, which reading makes. */
    const int mode = has_log(path) ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (!connect_to(file, path, mode, error)) return false;
    sqlite3_busy_timeout(file->db, BUSY_WAIT_MS);
    if (!sqlite_execute(file->db, "PRAGMA query_only = ON; BEGIN", error) ||
        !inspect(file->db, version, error))
        return false;
    return *version ? check_integrity(file->db, "PRAGMA integrity_check(1)", error)
                    : refuse(error, ERROR_STORAGE_UNAVAILABLE, "it is empty");
}

void sqlite_file_close(struct sqlite_file *file) {
    sqlite3_close(file->db);
    /* Last: closing any descriptor of a file drops the locks that SQLite holds on it. */
    if (file->lock >= 0) close(file->lock);
}

bool sqlite_read_rows(sqlite3_stmt *statement, enum table table, struct records *rows,
                      struct error *error) {
    int status = 0;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        int64_t fields[RECORD_BYTES_MAX / sizeof(int64_t)] = {0};
        int index = 0;
        EACH_COLUMN (column, table) {
            void *value = (char *)fields + column->offset;
            if (column->is_text)
                *(const unsigned char **)value = sqlite3_column_text(statement, index++);
            else *(int64_t *)value = sqlite3_column_int64(statement, index++);
        }
        records_put(rows, table, fields);
    }
    const bool ok = status == SQLITE_DONE || sqlite_refuse(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return ok;
}
