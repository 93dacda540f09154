#include "db/moving.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "db/draft.h"
#include "db/postgres/reader.h"
#include "db/sql.h"
#include "db/sqlite/copy.h"
#include "db/sqlite/file.h"
#include "db/sqlite/wal.h"

/* Each node adds to flows of its own. A sum stops where it does in a commit. */
#define CAPPED_SUM(column) \
    "CASE WHEN sum(" column ") < " SUM_MAX_DIGITS " THEN sum(" column ") ELSE " SUM_MAX_DIGITS \
    " END"
static const char select_flows[] = "SELECT day, currency, cause, \"by\", " CAPPED_SUM(
    "gained") ", " CAPPED_SUM("lost") " FROM flows GROUP BY 1, 2, 3, 4";

static const char *const select_counters[DIALECT_COUNT] = {
    [DIALECT_SQLITE] = "SELECT next_id, boots, wall_ms, (SELECT seq FROM sqlite_sequence WHERE "
                       "name = 'audit'), 0 FROM meta",
    [DIALECT_POSTGRES] =
        "SELECT next_id, boots, " WORLD_WALL_MS
        ", pg_sequence_last_value(pg_get_serial_sequence('audit', 'entry')), " RUNNING_NODES
        " FROM meta"};

/* One reading of one table. Its digest does not depend on the order of the rows. */
struct pass {
    const struct table_spec *table;
    struct draft *draft; /* that gets the rows, or NULL */
    struct arena arena;
    bool has_draft_failed;
    int64_t rows, mended_texts;
    uint64_t digest;
};

static bool take_row(void *context, const char *const *given, struct error *error) {
    struct pass *pass = context;
    const char *cells[ROW_CELLS_MAX] = {0};
    uint64_t hash = HASH_START;
    arena_reset(&pass->arena);
    for (int i = 0; pass->table->columns[i].name; i++) {
        cells[i] = link_mend_text(&pass->arena, given[i]);
        pass->mended_texts += cells[i] != given[i];
        hash = cells[i] ? hash_bytes(hash, cells[i], strlen(cells[i]) + 1) : hash_scramble(hash);
    }
    pass->rows++;
    pass->digest += hash_scramble(hash);
    pass->has_draft_failed =
        pass->draft && !pass->draft->ops->add(pass->draft, pass->table, cells, error);
    return !pass->has_draft_failed;
}

static bool read_table(struct reader *reader, struct pass *pass, struct error *error) {
    struct buffer sql = {0};
    buffer_add_text(&sql, "SELECT ");
    world_add_columns(&sql, pass->table);
    buffer_format(&sql, " FROM %s", pass->table->name);
    const bool is_flows = pass->table == &table_specs[TABLE_FLOWS];
    const bool ok = reader->ops->visit(
        reader, (struct query){is_flows ? select_flows : buffer_text(&sql)}, take_row, pass, error);
    buffer_free(&sql);
    arena_free(&pass->arena);
    return ok;
}

static bool copy_table(struct move *move, struct reader *source, struct draft *draft,
                       const struct table_spec *table, struct error *error) {
    struct pass sent = {table, draft};
    struct pass kept = {table};
    if (!read_table(source, &sent, error))
        return reader_blame(sent.has_draft_failed ? move->target : move->source, error);
    move->rows += sent.rows;
    move->mended_texts += sent.mended_texts;
    if (table == &table_specs[TABLE_ACCOUNTS]) move->accounts = sent.rows;
    if (table == &table_specs[TABLE_CHARACTERS]) move->characters = sent.rows;
    return (draft->ops->flush(draft, error) && read_table(draft->reader, &kept, error) &&
            ((kept.rows == sent.rows && kept.digest == sent.digest) ||
             refuse(error, ERROR_STORAGE_UNAVAILABLE,
                    "its table '%s' does not read back as it was written", table->name))) ||
           reader_blame(move->target, error);
}

/* The counters are the caller's to commit. */
static bool copy_tables(struct move *move, struct reader *source, struct draft *draft,
                        struct world_counters *counters, struct error *error) {
    int64_t found[5];
    if (!reader_wholes(source, found, COUNT_OF(found), error, "%s",
                       select_counters[source->dialect]))
        return reader_blame(move->source, error);
    *counters = (struct world_counters){found[0], found[1],           found[2],
                                        found[3], source->last_entry, source->folded_through};
    move->running_nodes = found[4];
    for (unsigned i = 0; i < WORLD_TABLE_COUNT; i++) {
        if (!copy_table(move, source, draft, world_table(i), error)) return false;
    }
    return true;
}

static struct reader *open_source(const struct move *move, struct error *error) {
    struct reader *source =
        reader_open(move->source, READ_CHECKED | READ_SETTLED | READ_ALONE, error);
    if (source && source->is_current) return source;
    if (source)
        error_set(error, ERROR_WRONG_STATE, NULL,
                  "it is from an older questd; serve it once with this one, which upgrades it");
    reader_close(source);
    reader_name_in(move->source, error);
    return NULL;
}

static bool accept_verdict(const struct move *move, struct error *error) {
    return !move->verdict.mismatches || move->allows_mismatches ||
           refuse_with(error, ERROR_WRONG_STATE,
                       DETAILS(NUMBER_DETAIL("mismatch_count", move->verdict.mismatches)),
                       "the world differs from its ledger, so nothing was copied; `questd db "
                       "verify` says where, and --allow-mismatches copies it as it is");
}

static bool move_into_postgres(struct move *move, struct error *error) {
    struct reader *source = open_source(move, error);
    if (!source) return false;
    struct draft *draft = postgres_draft_open(move->target, move->export_key, error);
    struct world_counters counters = {0};
    const bool ok =
        (draft || reader_blame(move->target, error)) &&
        copy_tables(move, source, draft, &counters, error) &&
        (verify_holdings(draft->reader, &move->verdict, error) ||
         reader_blame(move->target, error)) &&
        accept_verdict(move, error) &&
        (draft->ops->commit(draft, &counters, error) || reader_blame(move->target, error));
    if (draft) draft->ops->close(draft);
    reader_close(source);
    return ok;
}

static bool fill_file(struct move *move, const char *path, struct error *error) {
    struct reader *source = open_source(move, error);
    if (!source) return false;
    struct draft *draft = sqlite_draft_open(path, error);
    struct world_counters counters = {0};
    const bool is_written =
        (draft || reader_blame(move->target, error)) &&
        copy_tables(move, source, draft, &counters, error) &&
        (draft->ops->commit(draft, &counters, error) || reader_blame(move->target, error));
    if (draft) draft->ops->close(draft);
    reader_close(source);
    return is_written && copy_sync(path, error) &&
           (verify_database(path, &move->verdict, error) || reader_blame(move->target, error)) &&
           accept_verdict(move, error);
}

bool move_into_file(struct move *move, struct error *error) {
    return fill_file(move, move->target, error);
}

static bool check_absent(const char *path, struct error *error) {
    return (access(path, F_OK) != 0 && !wal_exists(path)) ||
           refuse(error, ERROR_WRONG_STATE,
                  "%s, or its -wal file, is there already; copy into a new file", path);
}

/* A server that started meanwhile may have made the file, which a plain rename would replace. */
static bool move_into_new_file(struct move *move, struct error *error) {
    if (!check_absent(move->target, error)) return false;
    char *unfinished = memory_format("%s.unfinished", move->target);
    char *folder = files_beside(move->target, ".");
    int lock = -1;
    const bool is_locked = sqlite_lock(unfinished, &lock, error) || reader_blame(unfinished, error);
    const bool ok =
        is_locked && (ftruncate(lock, 0) == 0 || copy_refuse_path(unfinished, error)) &&
        fill_file(move, unfinished, error) &&
        (renameat2(AT_FDCWD, unfinished, AT_FDCWD, move->target, RENAME_NOREPLACE) == 0 ||
         (errno == EINVAL && link(unfinished, move->target) == 0) ||
         copy_refuse_path(move->target, error)) &&
        copy_sync(folder, error);
    if (is_locked) unlink(unfinished);
    if (lock >= 0) close(lock);
    free(folder);
    free(unfinished);
    return ok;
}

bool move_world(struct move *move, struct error *error) {
    return dialect_of(move->target) == DIALECT_POSTGRES ? move_into_postgres(move, error)
                                                        : move_into_new_file(move, error);
}
