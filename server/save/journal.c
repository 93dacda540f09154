#include "save/journal.h"

#include "base/number.h"
#include "base/text.h"

const char *const entry_names[] = {"start",    "wall",          "ids",    "account", "load",
                                   "unload",   "create",        "rename", "replace", "delete",
                                   "enter",    "leave",         "drop",   "command", "run",
                                   "call_off", "end_lingering", "reload", "place",   "variables",
                                   "depart",   "tiding",        "hash",   "end",     NULL};

enum { COLUMNS_MAX = 16 };

struct buffer *journal_begin(struct journal *journal, const struct world *world,
                             enum entry_kind kind) {
    if (!journal->room) return NULL;
    struct buffer *out = &journal->unwritten;
    journal->entry_start = out->length;
    buffer_add_char(out, '{');
    write_integer(out, "t", world->now_ms);
    write_text(out, "is", entry_names[kind]);
    if (world->now_ms - journal->last_ms > JOURNAL_GAP_MS)
        write_integer(out, "gap", world->now_ms - journal->last_ms);
    /* A server that is behind takes an input between two timers of one millisecond. */
    if (timers_next_ms(&world->timers) <= world->now_ms)
        write_id(out, "before", world->timers.heap.at[0].sequence);
    return out;
}

void journal_cancel(struct journal *journal) {
    journal->unwritten.length = journal->entry_start;
}

void journal_finish(struct journal *journal, const struct world *world) {
    buffer_add_text(&journal->unwritten, "}\n");
    const int64_t length = (int64_t)(journal->unwritten.length - journal->entry_start);
    if (length < journal->room && journal->unwritten.length < JOURNAL_UNWRITTEN_BYTES_MAX) {
        journal->room -= length;
        journal->last_ms = world->now_ms;
        return;
    }
    journal_cancel(journal);
    journal_end(journal, world, "full");
}

void journal_end(struct journal *journal, const struct world *world, const char *why) {
    struct buffer *out = journal_begin(journal, world, ENTRY_END);
    if (!out) return;
    write_text(out, "why", why);
    buffer_add_text(out, "}\n");
    journal->room = 0;
}

void journal_note_id(struct journal *journal, const struct world *world, enum entry_kind kind,
                     uint64_t id) {
    struct buffer *out = journal_begin(journal, world, kind);
    if (!out) return;
    write_id(out, "id", id);
    journal_finish(journal, world);
}

/* The other tables hold secrets, and nothing that the rules read. */
static bool is_of_the_game(enum table table) {
    return table == TABLE_CHARACTERS || table == TABLE_ITEMS || table == TABLE_WALLETS ||
           table == TABLE_QUESTS || table == TABLE_VARIABLES;
}

static void write_row(struct buffer *out, const struct record *row) {
    write_array(out, NULL);
    write_text(out, NULL, table_specs[row->table].name);
    EACH_COLUMN (column, row->table) {
        const void *value = (const char *)row->fields + column->offset;
        if (!column->is_text) write_integer(out, NULL, *(const int64_t *)value);
        else if (*(const char *const *)value) write_text(out, NULL, *(const char *const *)value);
        else write_null(out, NULL);
    }
    write_array_end(out);
}

void journal_note_rows(struct journal *journal, const struct world *world, enum entry_kind kind,
                       uint64_t account, const struct records *rows) {
    struct buffer *out = journal_begin(journal, world, kind);
    if (!out) return;
    write_id(out, "id", account);
    write_array(out, "rows");
    EACH (row, &rows->list) {
        if (is_of_the_game(row->table)) write_row(out, row);
    }
    write_array_end(out);
    journal_finish(journal, world);
}

static bool may_be_null(const struct column *column) {
    return text_equal(column->name, "slot") || text_equal(column->name, "roll");
}

static bool read_row(const json_t *row, struct records *rows) {
    const char *name = json_string_value(json_array_get(row, 0));
    enum table table = 0;
    while (name && table < TABLE_COUNT && !text_equal(table_specs[table].name, name)) table++;
    if (!name || !is_of_the_game(table)) return false;
    int64_t fields[COLUMNS_MAX] = {0};
    size_t index = 1;
    EACH_COLUMN (column, table) {
        const json_t *value = json_array_get(row, index++);
        void *into = (char *)fields + column->offset;
        if (column->is_text ? !json_is_string(value) && !may_be_null(column)
                            : !json_is_integer(value))
            return false;
        if (column->is_text) *(const char **)into = json_string_value(value);
        else *(int64_t *)into = json_integer_value(value);
    }
    records_put(rows, table, fields);
    return true;
}

/* As a load gives them, which is how they are searched. An item whose id is 0 has yet to get one.
 */
static bool ids_rise(const struct records *rows, enum table table) {
    int64_t last = 0;
    EACH (row, &rows->list) {
        const int64_t id = *(const int64_t *)row->fields;
        if (row->table != table || (table == TABLE_ITEMS && !id)) continue;
        if (id <= last || id > WHOLE_MAX) return false;
        last = id;
    }
    return true;
}

bool journal_read_rows(const json_t *entry, struct records *rows) {
    const json_t *list = json_object_get(entry, "rows");
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_row(json_array_get(list, i), rows)) return false;
    }
    return json_is_array(list) && ids_rise(rows, TABLE_CHARACTERS) && ids_rise(rows, TABLE_ITEMS);
}
