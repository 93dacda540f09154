/* One moment of a database, on a connection of its own, beside any server that has it. A `location`
 * is a SQLite file's path or a PostgreSQL URL; the latter is never shown. Each call blocks. */
#pragma once

#include "base/error.h"
#include "db/records.h"

enum dialect { DIALECT_SQLITE, DIALECT_POSTGRES, DIALECT_COUNT };

enum reading {
    /* First looks for damage. Not for a file that this process serves: that would drop its locks.
     */
    READ_CHECKED = 1,
    /* No ledger entry that is committed later will have a lower number than one that is seen. */
    READ_SETTLED = 2,
    /* With READ_CHECKED: refuses a file that a server has, and keeps servers off it. */
    READ_ALONE = 4,
};

/* The cells are text, or NULL, and last until it returns. It must not use the reader. */
typedef bool row_visitor(void *context, const char *const *cells, struct error *error);

struct query {
    const char *sql;
    const char *text; /* for $1, if it has one */
};

struct reader {
    const struct reader_ops *ops;
    enum dialect dialect;
    int64_t format; /* as its dialect counts them */
    bool has_ledger, is_current;
    /* Of the ledger: the last entry that it has had, and the last that has been folded. */
    int64_t last_entry, folded_through;
};

struct reader_ops {
    /* Its memory does not grow with the number of rows. */
    bool (*visit)(struct reader *reader, struct query query, row_visitor *visitor, void *context,
                  struct error *error);
    void (*close)(struct reader *reader);
};

enum dialect dialect_of(const char *location);

/* `how` is any of enum reading. NULL unless it is a database of questd's that this one can read. */
struct reader *reader_open(const char *location, unsigned how, struct error *error);
/* `reader` may be NULL. */
void reader_close(struct reader *reader);
/* Puts the database's name before the message. */
void reader_name_in(const char *location, struct error *error);
/* The same, and always false. */
#define reader_blame(location, error) (reader_name_in((location), (error)), false)

/* Keeps the first `count` cells of the statement's last row. NULL is 0. */
__attribute__((format(printf, 5, 6))) bool reader_wholes(struct reader *reader, int64_t *values,
                                                         int count, struct error *error,
                                                         const char *format, ...);
/* Adds the statement's rows, whose columns are the table's. */
__attribute__((format(printf, 5, 6))) bool reader_records(struct reader *reader, enum table table,
                                                          struct records *rows, struct error *error,
                                                          const char *format, ...);

/* Each table whose rows make up a world: those of records, and the ledger's balances. */
enum { WORLD_TABLE_COUNT = TABLE_COUNT + 1 };
const struct table_spec *world_table(unsigned index);
/* Their quoted names, with commas between. */
void world_add_columns(struct buffer *sql, const struct table_spec *table);
