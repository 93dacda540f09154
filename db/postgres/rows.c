#include "db/postgres/rows.h"

#include <assert.h>

#include "base/number.h"
#include "db/postgres/arrays.h"
#include "db/postgres/schema.h"
#include "db/sql.h"

struct writing {
    struct link *link;
    uint64_t epoch;
    struct arena arena;
    ARRAY(const struct record *) waiting[TABLE_COUNT];
};

/* The rows of one statement, column by column. */
struct batch {
    struct sql_array columns[PARAMETERS_MAX];
    uint32_t rows;
};

static int64_t whole_of(const struct record *record, const struct column *column) {
    return *(const int64_t *)((const char *)record->fields + column->offset);
}

static const char *text_of(const struct record *record, const struct column *column) {
    return *(const char *const *)((const char *)record->fields + column->offset);
}

static bool is_key(const struct column *column) {
    return column->role >= COLUMN_KEY;
}

static bool is_serial(enum table table) {
    return table_specs[table].columns->role == COLUMN_SERIAL;
}

static int compare_keys(const struct record *left, const struct record *right) {
    EACH_COLUMN (column, left->table) {
        if (!is_key(column)) continue;
        const int order = column->is_text ? strcmp(text_of(left, column), text_of(right, column))
                                          : (whole_of(left, column) > whole_of(right, column)) -
                                                (whole_of(left, column) < whole_of(right, column));
        if (order) return order;
    }
    return 0;
}

static int by_key_then_turn(const void *one, const void *other) {
    const struct record *left = *(const struct record *const *)one;
    const struct record *right = *(const struct record *const *)other;
    const int order = compare_keys(left, right);
    return order ? order : (left > right) - (left < right);
}

static bool is_sent(const struct column *column, bool erases) {
    return erases ? is_key(column) : column->role != COLUMN_SERIAL;
}

static int64_t sum_of(const struct record *const *records, uint32_t count,
                      const struct column *column) {
    int64_t sum = whole_of(records[0], column);
    for (uint32_t i = 1; i < count; i++) {
        if (__builtin_add_overflow(sum, whole_of(records[i], column), &sum)) sum = SUM_MAX;
        sum = whole_min(sum, SUM_MAX);
    }
    return sum;
}

/* Adds one row, for an erasure or for successive puts of one key. */
static void add_row(struct writing *writing, struct batch *batch,
                    const struct record *const *records, uint32_t count) {
    struct sql_array *array = batch->columns;
    EACH_COLUMN (column, records[0]->table) {
        if (!is_sent(column, records[0]->erase)) continue;
        const struct record *source = records[column->role == COLUMN_FIXED ? 0 : count - 1];
        if (column->is_text)
            sql_array_add_text(array++, link_mend_text(&writing->arena, text_of(source, column)));
        else
            sql_array_add_whole(array++, column->role == COLUMN_ADDS
                                             ? sum_of(records, count, column)
                                             : whole_of(source, column));
    }
    batch->rows++;
}

static void write_unnest(struct buffer *sql, int arrays) {
    buffer_add_text(sql, "unnest($1");
    for (int i = 2; i <= arrays; i++) buffer_format(sql, ", $%d", i);
    buffer_add_char(sql, ')');
}

static void write_erase(struct buffer *sql, enum table table, int arrays) {
    const int role = is_serial(table) ? COLUMN_SERIAL : COLUMN_KEY;
    buffer_format(sql, "DELETE FROM %s AS kept USING ", table_specs[table].name);
    write_unnest(sql, arrays);
    buffer_add_text(sql, " AS gone (");
    sql_columns(sql, table, role, "N", ", ");
    buffer_add_text(sql, ") WHERE ");
    sql_columns(sql, table, role, "kept.N = gone.N", " AND ");
}

static void write_put(struct buffer *sql, enum table table, int arrays) {
    const char *shard = table == TABLE_FLOWS ? ", epoch" : "";
    buffer_format(sql, "INSERT INTO %s AS kept (", table_specs[table].name);
    sql_columns(sql, table, GIVEN_ROLES, "N", ", ");
    buffer_format(sql, "%s) SELECT *", shard);
    if (*shard) buffer_format(sql, ", $%d", arrays + 1);
    buffer_add_text(sql, " FROM ");
    write_unnest(sql, arrays);
    if (is_serial(table)) return;
    buffer_add_text(sql, " ON CONFLICT (");
    sql_columns(sql, table, COLUMN_KEY, "N", ", ");
    buffer_format(sql, "%s) DO UPDATE SET ", shard);
    sql_columns(sql, table, COLUMN_CHANGES, "N = excluded.N", ", ");
    sql_columns(sql, table, COLUMN_ADDS,
                "N = least(kept.N::numeric + excluded.N, " SUM_MAX_DIGITS ")", ", ");
}

/* Frees the batch. */
static void queue_batch(struct writing *writing, enum table table, struct batch *batch,
                        bool erases) {
    if (!batch->rows) return;
    struct parameter parameters[PARAMETERS_MAX + 1] = {0};
    int arrays = 0;
    EACH_COLUMN (column, table) {
        if (!is_sent(column, erases)) continue;
        parameters[arrays] = sql_array_parameter(&batch->columns[arrays], column->is_text);
        arrays++;
    }
    assert(arrays < PARAMETERS_MAX);
    parameters[arrays] = WHOLE_PARAMETER(writing->epoch);
    struct buffer sql = {0};
    (erases ? write_erase : write_put)(&sql, table, arrays);
    link_queue(writing->link, buffer_text(&sql), parameters);
    buffer_free(&sql);
    for (int i = 0; i < arrays; i++) sql_array_free(&batch->columns[i]);
}

/* Of what is done to one key, the last erasure counts, and the puts after it. */
static void queue_table(struct writing *writing, enum table table) {
    const struct record **records = writing->waiting[table].at;
    const uint32_t count = writing->waiting[table].count;
    struct batch erasures = {0};
    struct batch puts = {0};
    if (!is_serial(table)) array_sort(&writing->waiting[table], by_key_then_turn);
    for (uint32_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && !is_serial(table) && !compare_keys(records[start], records[end]))
            end++;
        uint32_t first_put = end;
        while (first_put > start && !records[first_put - 1]->erase) first_put--;
        if (first_put > start) add_row(writing, &erasures, &records[first_put - 1], 1);
        if (first_put < end) add_row(writing, &puts, &records[first_put], end - first_put);
    }
    queue_batch(writing, table, &erasures, true);
    queue_batch(writing, table, &puts, false);
    array_free(&writing->waiting[table]);
}

static void queue_waiting(struct writing *writing) {
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        if (writing->waiting[table].count) queue_table(writing, table);
    }
}

/* The audit log keeps who did what and when. Its arguments may hold names and reasons. */
#define BLANK_AUDIT "UPDATE audit SET arguments = '{}' WHERE subject = $1"

static void queue_account_purge(struct link *link, const struct account_record *account) {
    const struct parameter *parameters = PARAMETERS(WHOLE_PARAMETER(account->account));
    for (enum table table = 0; table < TABLE_LEDGER; table++) {
        char *sql = memory_format("DELETE FROM %s WHERE account = $1", table_specs[table].name);
        link_queue(link, sql, parameters);
        free(sql);
    }
    link_queue(link, BLANK_AUDIT, parameters);
}

/* Its receipts stay, so that it gets no grant twice if it is brought back. */
static void queue_character_purge(struct link *link, const struct character_record *character) {
    static const char *const statements[] = {
        "DELETE FROM characters WHERE account = $1 AND id = $2",
        "DELETE FROM items WHERE account = $1 AND character = $2",
        "DELETE FROM wallets WHERE account = $1 AND character = $2",
        "DELETE FROM quests WHERE account = $1 AND character = $2",
        "DELETE FROM variables WHERE account = $1 AND scope = 'character' AND owner = $2::text",
        (BLANK_AUDIT " AND arguments ~ ('\"(character|actor)\"\\s*:\\s*\"?' || $2 || '\\M')")};
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        link_queue(link, statements[i],
                   PARAMETERS(WHOLE_PARAMETER(character->account), WHOLE_PARAMETER(character->id)));
}

static bool is_of_the_world(const struct record *record) {
    return record->table == TABLE_GRANTS || record->table == TABLE_CONTROLS ||
           (record->table == TABLE_VARIABLES &&
            !((const struct variable_record *)record->fields)->account);
}

void rows_queue(struct link *link, uint64_t epoch, const struct records *records) {
    struct writing writing = {link, epoch};
    bool is_shared = false;
    EACH (record, &records->list) is_shared |= is_of_the_world(record);
    EACH (deed, &records->deeds) is_shared |= deed_changes_variable(deed);
    if (is_shared)
        link_queue(link, "SELECT pg_advisory_xact_lock(" WORLD_KEY ", " LOCK_WORLD_ROWS ")", NULL);
    EACH (record, &records->list) {
        if (!record->purges) {
            array_push(&writing.waiting[record->table], record);
            continue;
        }
        queue_waiting(&writing);
        if (record->table == TABLE_CHARACTERS) queue_character_purge(link, record->fields);
        else queue_account_purge(link, record->fields);
    }
    queue_waiting(&writing);
    arena_free(&writing.arena);
}
