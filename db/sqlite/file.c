#include "db/sqlite/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/migrations.h"
#include "db/sqlite/wal.h"

enum {
    APPLICATION_ID = 0x51535444 /* "QSTD" */,
    BUSY_WAIT_MS = 1000,
    /* At start-up a larger file's indexes are not compared with its tables. */
    FULL_CHECK_BYTES_MAX = 64 << 20,
    HEADER_BYTES = 100,
    RECORD_BYTES_MAX = 256
};

static const struct detail fault_details[][2] = {
    [FAULT_DAMAGED] = {TEXT_DETAIL("file", "damaged")},
    [FAULT_FOREIGN] = {TEXT_DETAIL("file", "foreign")}};

const struct detail *sqlite_fault_details(enum store_fault fault) {
    return fault == FAULT_NONE ? NULL : fault_details[fault];
}

enum store_fault store_fault_of(const struct error *error) {
    for (enum store_fault fault = FAULT_DAMAGED; fault <= FAULT_FOREIGN; fault++) {
        if (error->detail_count && text_equal(error->details[0].text, fault_details[fault]->text))
            return fault;
    }
    return FAULT_NONE;
}

bool sqlite_refuse(sqlite3 *db, struct error *error) {
    const int code = sqlite3_errcode(db);
    /* The last is what SQLite makes of damage to one field of a file's header. */
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB ||
        text_equal(sqlite3_errmsg(db), "unsupported file format"))
        return sqlite_refuse_as(FAULT_DAMAGED, error, "it is damaged: %s", sqlite3_errmsg(db));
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
        error_set(error, ERROR_STORAGE_UNAVAILABLE, sqlite_fault_details(FAULT_DAMAGED),
                  "it is damaged: its 'meta' table should have one row");
    sqlite3_finalize(statement);
    return has_row && status == SQLITE_DONE;
}

/* flock does not touch SQLite's own locks, so other programs can still read the file. */
bool sqlite_lock(const char *path, int *descriptor, struct error *error) {
    *descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (*descriptor < 0)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                      errno == ENOENT ? "its folder does not exist" : strerror(errno));
    if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s",
                      errno == EWOULDBLOCK ? "it is in use by another questd" : strerror(errno));
    struct stat locked;
    struct stat named;
    return (fstat(*descriptor, &locked) == 0 && stat(path, &named) == 0 &&
            locked.st_ino == named.st_ino) ||
           refuse(error, ERROR_STORAGE_UNAVAILABLE, "it was replaced just now, by a restore");
}

static bool check_integrity(sqlite3 *db, const char *pragma, struct error *error) {
    sqlite3_stmt *statement = NULL;
    bool ok = sqlite3_prepare_v2(db, pragma, -1, &statement, NULL) == SQLITE_OK &&
              sqlite3_step(statement) == SQLITE_ROW;
    const char *verdict = ok ? (const char *)sqlite3_column_text(statement, 0) : NULL;
    if (!verdict) ok = sqlite_refuse(db, error);
    else if (!text_equal(verdict, "ok"))
        ok = sqlite_refuse_as(FAULT_DAMAGED, error, "it is damaged: %s", verdict);
    sqlite3_finalize(statement);
    return ok;
}

static int probe_table(void *db, int columns, char **values, char **names) {
    (void)columns;
    (void)names;
    return sqlite3_exec(db, values[0], NULL, NULL, NULL);
}

/* It has each column of its version, so that a damaged file is refused before it is migrated. */
static bool check_tables(sqlite3 *db, int64_t version, struct error *error) {
    static const char probes[] =
        "SELECT format('SELECT %s FROM %s LIMIT 0', group_concat(format('[%s]', c.name)), t.name) "
        "FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name";
    sqlite3 *model = NULL;
    bool ok = sqlite3_open(":memory:", &model) == SQLITE_OK || sqlite_refuse(model, error);
    for (int64_t step = 0; ok && step < version; step++)
        ok = sqlite_execute(model, sqlite_migrations[step], error);
    if (ok && sqlite3_exec(model, probes, probe_table, db, NULL) != SQLITE_OK)
        ok = sqlite3_errcode(db) == SQLITE_ERROR
                 ? sqlite_refuse_as(FAULT_DAMAGED, error, "it is damaged: %s", sqlite3_errmsg(db))
                 : sqlite_refuse(db, error);
    sqlite3_close(model);
    return ok;
}

/* Only reads. */
static bool inspect(sqlite3 *db, bool in_full, int64_t *version, struct error *error) {
    int64_t application = 0;
    int64_t objects = 0;
    if (!sqlite_query(db, "PRAGMA application_id", &application, 1, error) ||
        !sqlite_query(db, "PRAGMA user_version", version, 1, error) ||
        !sqlite_query(db, "SELECT count(*) FROM sqlite_schema", &objects, 1, error))
        return false;
    const bool is_empty = !application && !*version && !objects;
    if (!is_empty && (application != APPLICATION_ID || *version < 1))
        return sqlite_refuse_as(FAULT_FOREIGN, error, "it is not a questd database");
    if (*version > SCHEMA_VERSION)
        return sqlite_refuse_as(
            FAULT_FOREIGN, error,
            "it is from a newer questd: its schema is version %lld, and this one knows up to %d",
            (long long)*version, SCHEMA_VERSION);
    int64_t boots = 0;
    return check_integrity(db, in_full ? "PRAGMA integrity_check(1)" : "PRAGMA quick_check(1)",
                           error) &&
           check_tables(db, *version, error) &&
           (is_empty || sqlite_query(db, "SELECT boots FROM meta", &boots, 1, error));
}

/* What SQLite would pass over: it takes a file of one byte for an empty database, deletes the log
 * of an empty one, and drops what follows damage in a log. */
static bool check_files(const char *path, off_t *size, struct error *error) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists ? !S_ISREG(status.st_mode) : errno != ENOENT) return true; /* opening it says why */
    *size = exists ? status.st_size : 0;
    if (*size && *size < HEADER_BYTES)
        return sqlite_refuse_as(FAULT_DAMAGED, error, "it is damaged: file is not a database");
    if (!*size && wal_exists(path))
        return sqlite_refuse_as(FAULT_DAMAGED, error, "it is %s, though its -wal file is there",
                                exists ? "empty" : "missing");
    return !wal_is_damaged(path) ||
           sqlite_refuse_as(
               FAULT_DAMAGED, error,
               "it is damaged: its -wal file breaks off before changes that were saved");
}

bool sqlite_migrate(sqlite3 *db, int64_t version, struct error *error) {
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

/* Counting memory takes one lock for all connections, which a backup would share with commits. */
static void configure_library(void) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

bool sqlite_connect(sqlite3 **db, const char *path, int mode, struct error *error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure_library);
    /* The prefix keeps SQLite from reading a path as ":memory:" or as a URI. */
    char *name =
        path ? memory_format("%s%s", *path == '/' ? "" : "./", path) : memory_copy_text(":memory:");
    const int status = sqlite3_open_v2(name, db, mode | SQLITE_OPEN_NOMUTEX, NULL);
    free(name);
    if (status != SQLITE_OK) return sqlite_refuse(*db, error);
    sqlite3_busy_timeout(*db, BUSY_WAIT_MS);
    return true;
}

bool sqlite_file_open(struct sqlite_file *file, const char *path, int64_t *version,
                      struct error *error) {
    *file = (struct sqlite_file){.lock = -1};
    off_t size = 0;
    if (path && !(check_files(path, &size, error) && sqlite_lock(path, &file->lock, error)))
        return false;
    if (!sqlite_connect(&file->db, path, SQLITE_OPEN_READWRITE, error)) return false;
    /* Closing folds the log into the file, and one that is refused must stay as it was. */
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, path && wal_exists(path), NULL);
    return inspect(file->db, size <= FULL_CHECK_BYTES_MAX, version, error);
}

bool sqlite_file_upgrade(struct sqlite_file *file, int64_t version, struct error *error) {
    sqlite3_db_config(file->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return sqlite_execute(file->db,
                          "PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL; PRAGMA "
                          "journal_size_limit = 67108864",
                          error) &&
           sqlite_migrate(file->db, version, error);
}

bool sqlite_file_open_to_read(struct sqlite_file *file, const char *path, int64_t *version,
                              struct error *error) {
    *file = (struct sqlite_file){.lock = -1};
    /* A read-only connection cannot delete the empty log and its index, which reading makes. */
    const int mode = wal_exists(path) ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    off_t size = 0;
    return check_files(path, &size, error) && sqlite_connect(&file->db, path, mode, error) &&
           sqlite_execute(file->db, "PRAGMA query_only = ON; BEGIN", error) &&
           inspect(file->db, true, version, error) &&
           (*version || sqlite_refuse_as(FAULT_DAMAGED, error, "it is empty"));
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

bool sqlite_select(sqlite3 *db, char *sql, enum table table, struct records *rows,
                   struct error *error) {
    sqlite3_stmt *statement = NULL;
    const bool ok = sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK
                        ? sqlite_read_rows(statement, table, rows, error)
                        : sqlite_refuse(db, error);
    sqlite3_finalize(statement);
    free(sql);
    return ok;
}
