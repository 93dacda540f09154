#include "db/postgres/reader.h"

#include <inttypes.h>
#include <poll.h>

#include "base/text.h"
#include "db/postgres/schema.h"

#define STATE_NO_TABLE "42P01"
#define STATE_NO_COLUMN "42703"
/* Commits wait for no longer than this at a time, and then run freely for as long. */
#define SETTLING_WAIT "'500ms'"

enum { FETCH_ROWS = 2000, SETTLING_TRIES = 12, SETTLING_PAUSE_MS = 500 };

struct postgres_reader {
    struct reader reader;
    struct link *link;
    uint32_t cursors;
};

static bool fetch_all(struct link *link, const char *fetch, row_visitor *visitor, void *context,
                      struct error *error) {
    for (;;) {
        const struct answer *answer = link_run(link, fetch, NULL, error);
        if (!answer) return false;
        for (size_t row = 0; row < answer->rows; row++) {
            if (!visitor(context, answer->cells + row * answer->columns, error)) return false;
        }
        if (answer->rows < FETCH_ROWS) return true;
    }
}

/* Each cursor has a name of its own, since a prepared FETCH may not change its columns. */
static bool visit(struct reader *reader, struct query query, row_visitor *visitor, void *context,
                  struct error *error) {
    struct postgres_reader *self = (struct postgres_reader *)reader;
    const uint32_t cursor = self->cursors++;
    char *declare =
        memory_format("DECLARE c%" PRIu32 " NO SCROLL CURSOR FOR %s", cursor, query.sql);
    char *fetch = memory_format("FETCH %d FROM c%" PRIu32, FETCH_ROWS, cursor);
    link_queue(self->link, "CLOSE ALL", NULL);
    link_queue(self->link, "SET LOCAL cursor_tuple_fraction = 1", NULL);
    link_queue(self->link, declare, query.text ? PARAMETERS(TEXT_PARAMETER(query.text)) : NULL);
    const bool ok = fetch_all(self->link, fetch, visitor, context, error);
    free(fetch);
    free(declare);
    return ok;
}

static void close_reader(struct reader *reader) {
    link_close(((struct postgres_reader *)reader)->link);
    free(reader);
}

struct reader *postgres_reader_of(struct link *link) {
    static const struct reader_ops ops = {visit, close_reader};
    const struct postgres_reader self = {
        {&ops, DIALECT_POSTGRES, POSTGRES_FORMAT, .has_ledger = true, .is_current = true}, link};
    return memory_copy(&self, sizeof self);
}

/* Nodes number their ledger entries before they commit them, so at most moments a lower one is
 * still on its way. Each commit first writes `commits`: while that is locked, none is. The first
 * SELECT fixes the moment, and it outlasts the lock. All is sent at once, so that the lock is never
 * held for a reader that has frozen. */
static bool begin(struct postgres_reader *self, bool settles, struct error *error) {
    struct link *link = self->link;
    link_queue(link, BEGIN_SNAPSHOT, NULL);
    link_queue(link, "SET LOCAL " PATIENT_TRANSACTION, NULL);
    if (settles) {
        link_queue(link, "SAVEPOINT unlocked", NULL);
        link_queue(link, "SET LOCAL lock_timeout = " SETTLING_WAIT, NULL);
        link_queue(link, "LOCK TABLE commits IN SHARE MODE", NULL);
    }
    const struct answer *extent = link_queue(link,
                                             "SELECT greatest(folded_through, (SELECT max(entry) "
                                             "FROM ledger)), folded_through FROM meta",
                                             NULL);
    if (settles) link_queue(link, "ROLLBACK TO unlocked", NULL);
    if (!link_send(link, error)) return false;
    if (extent->rows != 1) return refuse(error, ERROR_STORAGE_UNAVAILABLE, META_IS_DAMAGED);
    self->reader.last_entry = answer_whole(extent, 0, 0);
    self->reader.folded_through = answer_whole(extent, 0, 1);
    return true;
}

static bool begin_settled(struct postgres_reader *self, struct error *error) {
    const struct answer *may_lock = link_run(
        self->link,
        "SELECT (NOT pg_is_in_recovery() AND has_table_privilege('commits', 'UPDATE'))::int", NULL,
        error);
    if (!may_lock) return false;
    if (!answer_whole(may_lock, 0, 0)) return begin(self, false, error);
    for (int tries = 0; tries < SETTLING_TRIES; tries++) {
        if (begin(self, true, error)) return true;
        if (!text_equal(link_failure_state(self->link), STATE_LOCK_TIMEOUT)) return false;
        poll(NULL, 0, SETTLING_PAUSE_MS);
    }
    return refuse(error, ERROR_STORAGE_UNAVAILABLE, "a node's commit does not end; try again");
}

/* Its pages and indexes are PostgreSQL's to check. */
static bool check_tables(struct postgres_reader *self, struct error *error) {
    struct buffer sql = {0};
    for (unsigned i = 0; self->reader.is_current && i < WORLD_TABLE_COUNT; i++) {
        buffer_add_text(&sql, "SELECT ");
        world_add_columns(&sql, world_table(i));
        buffer_format(&sql, " FROM %s LIMIT 0", world_table(i)->name);
        link_queue(self->link, buffer_text(&sql), NULL);
        buffer_free(&sql);
    }
    return link_send(self->link, error);
}

/* Always false. */
static bool explain_failure(const struct link *link, struct error *error) {
    const char *state = link_failure_state(link);
    const bool lacks_part = text_equal(state, STATE_NO_TABLE) || text_equal(state, STATE_NO_COLUMN);
    return lacks_part && refuse(error, error->code, "it is damaged: %s", error->message);
}

static bool start(struct postgres_reader *self, unsigned how, struct error *error) {
    struct reader *reader = &self->reader;
    if (!schema_inspect(self->link, &reader->format, error)) return false;
    if (!reader->format) return refuse(error, ERROR_NOT_FOUND, "it is empty");
    reader->is_current = reader->format == POSTGRES_FORMAT;
    return ((how & READ_SETTLED ? begin_settled(self, error) : begin(self, false, error)) &&
            (!(how & READ_CHECKED) || check_tables(self, error))) ||
           explain_failure(self->link, error);
}

struct reader *postgres_reader_open(const char *url, unsigned how, struct error *error) {
    struct link *link = link_open(url, (struct link_options){.only_reads = true}, error);
    struct reader *reader = link ? postgres_reader_of(link) : NULL;
    if (!reader || start((struct postgres_reader *)reader, how, error)) return reader;
    close_reader(reader);
    return NULL;
}
