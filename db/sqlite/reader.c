#include "db/sqlite/reader.h"

#include <errno.h>
#include <unistd.h>

#include "db/migrations.h"

enum { FIRST_SCHEMA_WITH_LEDGER = 3, BUSY_WAIT_MS = 5000 };

struct sqlite_reader {
    struct reader reader;
    struct sqlite_file file;
};

static bool visit(struct reader *reader, struct query query, row_visitor *visitor, void *context,
                  struct error *error) {
    sqlite3 *db = ((struct sqlite_reader *)reader)->file.db;
    sqlite3_stmt *row = NULL;
    bool ok =
        (sqlite3_prepare_v2(db, query.sql, -1, &row, NULL) == SQLITE_OK &&
         (!query.text || sqlite3_bind_text(row, 1, query.text, -1, SQLITE_STATIC) == SQLITE_OK)) ||
        sqlite_refuse(db, error);
    int status = SQLITE_DONE;
    while (ok && (status = sqlite3_step(row)) == SQLITE_ROW) {
        const char *cells[ROW_CELLS_MAX] = {0};
        for (int i = 0; i < sqlite3_column_count(row) && i < ROW_CELLS_MAX; i++)
            cells[i] = (const char *)sqlite3_column_text(row, i);
        ok = visitor(context, cells, error);
    }
    ok = ok && (status == SQLITE_DONE || sqlite_refuse(db, error));
    sqlite3_finalize(row);
    return ok;
}

static void close_reader(struct reader *reader) {
    sqlite_file_close(&((struct sqlite_reader *)reader)->file);
    free(reader);
}

struct reader *sqlite_reader_of(sqlite3 *db) {
    static const struct reader_ops ops = {visit, close_reader};
    const struct sqlite_reader self = {
        {&ops, DIALECT_SQLITE, SCHEMA_VERSION, .has_ledger = true, .is_current = true},
        {.db = db, .lock = -1}};
    return memory_copy(&self, sizeof self);
}

static bool open_checked(struct sqlite_reader *self, const char *path, bool is_alone,
                         struct error *error) {
    /* Locking would make the file. */
    if (is_alone && access(path, F_OK) != 0)
        return refuse(error, ERROR_NOT_FOUND, "%s", strerror(errno));
    int lock = -1;
    const bool ok = (!is_alone || sqlite_lock(path, &lock, error)) &&
                    sqlite_file_open_to_read(&self->file, path, &self->reader.format, error);
    self->file.lock = lock;
    return ok;
}

static bool open_unchecked(struct sqlite_reader *self, const char *path, struct error *error) {
    if (!sqlite_connect(&self->file.db, path, SQLITE_OPEN_READONLY, error)) return false;
    sqlite3_busy_timeout(self->file.db, BUSY_WAIT_MS);
    return sqlite_execute(self->file.db, "BEGIN", error) &&
           sqlite_query(self->file.db, "PRAGMA user_version", &self->reader.format, 1, error) &&
           (self->reader.format <= SCHEMA_VERSION ||
            refuse(error, ERROR_WRONG_STATE, "it is from a newer questd"));
}

/* The sequence still knows the last entry's number when that has been folded. */
static bool read_extent(struct reader *reader, struct error *error) {
    int64_t found[2];
    const bool ok = reader_wholes(
        reader, found, COUNT_OF(found), error,
        "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'ledger'), min(entry) FROM ledger");
    reader->last_entry = found[0];
    reader->folded_through = found[1] ? found[1] - 1 : found[0];
    return ok;
}

struct reader *sqlite_reader_open(const char *path, unsigned how, struct error *error) {
    struct reader *reader = sqlite_reader_of(NULL);
    struct sqlite_reader *self = (struct sqlite_reader *)reader;
    const bool is_open = how & READ_CHECKED ? open_checked(self, path, how & READ_ALONE, error)
                                            : open_unchecked(self, path, error);
    reader->has_ledger = reader->format >= FIRST_SCHEMA_WITH_LEDGER;
    reader->is_current = reader->format == SCHEMA_VERSION;
    if (is_open && (!reader->has_ledger || read_extent(reader, error))) return reader;
    close_reader(reader);
    return NULL;
}
