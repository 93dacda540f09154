#include "db/reader.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "db/postgres/reader.h"
#include "db/sqlite/reader.h"

enum dialect dialect_of(const char *location) {
    return text_is_postgres_url(location) ? DIALECT_POSTGRES : DIALECT_SQLITE;
}

struct reader *reader_open(const char *location, unsigned how, struct error *error) {
    return dialect_of(location) == DIALECT_POSTGRES ? postgres_reader_open(location, how, error)
                                                    : sqlite_reader_open(location, how, error);
}

void reader_close(struct reader *reader) {
    if (reader) reader->ops->close(reader);
}

void reader_name_in(const char *location, struct error *error) {
    struct error named;
    error_set(&named, error->code, NULL, "%s: %s",
              dialect_of(location) == DIALECT_POSTGRES ? "the PostgreSQL database" : location,
              error->message);
    memcpy(error->message, named.message, sizeof error->message);
}

__attribute__((format(printf, 5, 0))) static bool
visit_formatted(struct reader *reader, row_visitor *visitor, void *context, struct error *error,
                const char *format, va_list arguments) {
    char *sql = NULL;
    if (vasprintf(&sql, format, arguments) < 0) abort();
    const bool ok = reader->ops->visit(reader, (struct query){sql}, visitor, context, error);
    free(sql);
    return ok;
}

struct wholes {
    int64_t *values;
    int count;
};

static bool keep_wholes(void *context, const char *const *cells, struct error *error) {
    (void)error;
    const struct wholes *wholes = context;
    for (int i = 0; i < wholes->count; i++) wholes->values[i] = cell_whole(cells[i]);
    return true;
}

bool reader_wholes(struct reader *reader, int64_t *values, int count, struct error *error,
                   const char *format, ...) {
    memset(values, 0, (size_t)count * sizeof *values);
    va_list arguments;
    va_start(arguments, format);
    const bool ok = visit_formatted(reader, keep_wholes, &(struct wholes){values, count}, error,
                                    format, arguments);
    va_end(arguments);
    return ok;
}

struct gathering {
    enum table table;
    struct records *rows;
};

static bool keep_record(void *context, const char *const *cells, struct error *error) {
    (void)error;
    const struct gathering *gathering = context;
    records_put_cells(gathering->rows, gathering->table, cells);
    return true;
}

bool reader_records(struct reader *reader, enum table table, struct records *rows,
                    struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool ok = visit_formatted(reader, keep_record, &(struct gathering){table, rows}, error,
                                    format, arguments);
    va_end(arguments);
    return ok;
}

const struct table_spec *world_table(unsigned index) {
    static const struct column columns[] = {
        {"item"}, {"account"}, {"character"}, {"def", .is_text = true}, {"amount"}, {0}};
    static const struct table_spec balances = {"balances", .columns = columns};
    return index < TABLE_COUNT ? &table_specs[index] : &balances;
}

void world_add_columns(struct buffer *sql, const struct table_spec *table) {
    for (const struct column *column = table->columns; column->name; column++)
        buffer_format(sql, "%s\"%s\"", column == table->columns ? "" : ", ", column->name);
}
