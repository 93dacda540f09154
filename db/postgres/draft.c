#include "db/draft.h"

#include "db/postgres/arrays.h"
#include "db/postgres/reader.h"
#include "db/postgres/schema.h"
#include "db/postgres/secrets.h"

enum { BATCH_BYTES_MAX = 1 << 20 };

/* Rows gather in one array for each column, and go in one statement. */
struct postgres_draft {
    struct draft draft;
    struct link *link; /* the reader's */
    const struct table_spec *table;
    struct sql_array columns[ROW_CELLS_MAX];
};

static void forget_batch(struct postgres_draft *self) {
    for (size_t i = 0; i < COUNT_OF(self->columns); i++) sql_array_free(&self->columns[i]);
    self->table = NULL;
}

static bool flush(struct draft *draft, struct error *error) {
    struct postgres_draft *self = (struct postgres_draft *)draft;
    if (!self->table) return true;
    const struct column *columns = self->table->columns;
    struct parameter parameters[ROW_CELLS_MAX + 1] = {0};
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT INTO %s (", self->table->name);
    world_add_columns(&sql, self->table);
    for (int i = 0; columns[i].name; i++) {
        buffer_format(&sql, "%sunnest($%d)", i ? ", " : ") SELECT ", i + 1);
        parameters[i] = sql_array_parameter(&self->columns[i], columns[i].is_text);
    }
    const bool ok = link_run(self->link, buffer_text(&sql), parameters, error);
    buffer_free(&sql);
    forget_batch(self);
    return ok;
}

static bool add(struct draft *draft, const struct table_spec *table, const char *const *cells,
                struct error *error) {
    struct postgres_draft *self = (struct postgres_draft *)draft;
    size_t bytes = 0;
    self->table = table;
    for (int i = 0; table->columns[i].name; i++) {
        if (table->columns[i].is_text) sql_array_add_text(&self->columns[i], cells[i]);
        else sql_array_add_whole(&self->columns[i], cell_whole(cells[i]));
        bytes += self->columns[i].bytes.length;
    }
    return bytes < BATCH_BYTES_MAX || flush(draft, error);
}

static void queue_last_entry(struct link *link, const char *table, int64_t entry) {
    if (entry)
        link_queue(link, "SELECT setval(pg_get_serial_sequence($1, 'entry'), $2)",
                   PARAMETERS(TEXT_PARAMETER(table), WHOLE_PARAMETER(entry)));
}

static bool commit(struct draft *draft, const struct world_counters *counters,
                   struct error *error) {
    struct link *link = ((struct postgres_draft *)draft)->link;
    link_queue(link, "UPDATE meta SET next_id = $1, boots = $2, wall_ms = $3, folded_through = $4",
               PARAMETERS(WHOLE_PARAMETER(counters->next_id), WHOLE_PARAMETER(counters->boots),
                          WHOLE_PARAMETER(counters->wall_ms),
                          WHOLE_PARAMETER(counters->folded_through)));
    queue_last_entry(link, "audit", counters->last_audit_entry);
    queue_last_entry(link, "ledger", counters->last_ledger_entry);
    return link_send(link, error) &&
           (link_script(link, "COMMIT", error) ||
            refuse(error, error->code, "%s; `questd db verify` shows whether the copy was kept",
                   error->message));
}

static void close_draft(struct draft *draft) {
    forget_batch((struct postgres_draft *)draft);
    reader_close(draft->reader);
    free(draft);
}

static bool make_tables(struct link *link, struct error *error) {
    int64_t format = 0;
    return link_script(link, "BEGIN; SET LOCAL " PATIENT_TRANSACTION, error) &&
           schema_upgrade(link, &format, error) &&
           (!format || refuse(error, ERROR_WRONG_STATE,
                              "it has a world already; copy into an empty database"));
}

struct draft *postgres_draft_open(const char *url, const char *export_key, struct error *error) {
    static const struct draft_ops ops = {add, flush, commit, close_draft};
    struct link *link = link_open(url, (struct link_options){0}, error);
    if (!link || !make_tables(link, error) ||
        (export_key && !secret_offer(link, SECRET_EXPORT_KEY, export_key, error))) {
        link_close(link);
        return NULL;
    }
    const struct postgres_draft self = {{&ops, postgres_reader_of(link)}, link};
    return memory_copy(&self, sizeof self);
}
