/* The store in a PostgreSQL database, which nodes share. A commit is one round trip. */
#include "db/store.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"
#include "db/postgres/arrays.h"
#include "db/postgres/deeds.h"
#include "db/postgres/ledger.h"
#include "db/postgres/membership.h"
#include "db/postgres/rows.h"
#include "db/postgres/schema.h"
#include "db/sql.h"

enum { CLAIM_ATTEMPTS_MAX = 5 };

struct postgres_store {
    struct store store;
    struct membership member;
    struct link *link;
    ARRAY(uint64_t) unreleased; /* accounts whose release has not reached the database */
};

static struct link *link_of(struct store *store) {
    return ((struct postgres_store *)store)->link;
}

const struct membership *membership_of(const struct store *store) {
    return &((const struct postgres_store *)store)->member;
}

static bool send_releases(struct store *store, struct error *error) {
    struct postgres_store *self = (struct postgres_store *)store;
    if (!self->unreleased.count) return true;
    struct sql_array accounts = {0};
    EACH (account, &self->unreleased) sql_array_add_whole(&accounts, (int64_t)*account);
    const bool ok = link_run(
        self->link, "DELETE FROM account_leases WHERE account = ANY ($2) AND epoch = $1",
        PARAMETERS(WHOLE_PARAMETER(store->epoch), sql_array_parameter(&accounts, false)), error);
    sql_array_free(&accounts);
    if (ok) self->unreleased.count = 0;
    return ok;
}

static bool store_commit(struct store *store, struct commit commit, struct error *error) {
    struct link *link = link_of(store);
    const struct parameter node = WHOLE_PARAMETER(store->epoch);
    if (!send_releases(store, error)) return false;
    link_queue(link, "SELECT begin_commit($1, $2, $3)",
               PARAMETERS(node, WHOLE_PARAMETER(commit.number), WHOLE_PARAMETER(commit.wall_ms)));
    rows_queue(link, store->epoch, commit.records);
    deeds_queue(link, store->epoch, commit.records);
    if (link_send(link, error)) return true;
    /* It may not have reached a synchronous standby yet. A later write waits until it has. */
    if (text_equal(link_failure_state(link), STATE_APPLIED))
        return link_run(link, "UPDATE commits SET number = number WHERE epoch = $1",
                        PARAMETERS(node), error);
    /* What this node holds in memory no longer follows from what is saved. */
    if (text_equal(link_failure_state(link), STATE_COMMITS_LOST))
        membership_leave(membership_of(store), link);
    return false;
}

/* Frees `sql`, whose parameters are marked as SQLite's are. */
static const struct answer *queue_built(struct link *link, struct buffer *sql,
                                        const struct parameter *parameters) {
    for (char *mark = buffer_text(sql); (mark = strchr(mark, '?'));) *mark = '$';
    const struct answer *answer = link_queue(link, buffer_text(sql), parameters);
    buffer_free(sql);
    return answer;
}

static bool send_for_rows(struct link *link, const struct answer *answer, enum table table,
                          struct records *rows, struct error *error) {
    if (!link_send(link, error)) return false;
    answer_add_rows(answer, table, rows);
    return true;
}

/* In the type of the column whose name `clause` starts with. No row has the id -1. */
static struct parameter key_parameter(enum table table, const char *clause, const char *key) {
    EACH_COLUMN (column, table) {
        uint64_t whole = 0;
        if (!column->is_text && text_starts_with(clause, column->name))
            return WHOLE_PARAMETER(key && text_to_unsigned(key, &whole) ? (int64_t)whole : -1);
    }
    return TEXT_PARAMETER(key);
}

static const struct answer *queue_find(struct link *link, enum lookup lookup, const char *key) {
    const struct lookup_spec *spec = &lookup_specs[lookup];
    struct buffer sql = {0};
    sql_select(&sql, spec->table, spec->column);
    return queue_built(link, &sql, PARAMETERS(key_parameter(spec->table, spec->column, key)));
}

static bool store_find(struct store *store, enum lookup lookup, const char *key,
                       struct records *found, struct error *error) {
    struct link *link = link_of(store);
    return send_for_rows(link, queue_find(link, lookup, key), lookup_specs[lookup].table, found,
                         error);
}

/* It looks again once it has the key: whoever had it before may have made the row. */
static bool store_reserve_key(struct store *store, enum lookup lookup, const char *key,
                              uint64_t ticket, struct records *found, struct error *error) {
    const uint32_t before = found->list.count;
    if (!store_find(store, lookup, key, found, error)) return false;
    if (found->list.count > before) return true;
    struct link *link = link_of(store);
    const struct parameter *parameters =
        PARAMETERS(WHOLE_PARAMETER(store->epoch), WHOLE_PARAMETER(ticket),
                   TEXT_PARAMETER(table_specs[lookup_specs[lookup].table].name),
                   TEXT_PARAMETER(lookup_specs[lookup].column), TEXT_PARAMETER(key));
#define THIS_RESERVATION \
    " FROM reserved_keys WHERE epoch = $1 AND ticket = $2 AND lookup = $3 || '.' || $4 AND key = " \
    "$5"
    link_queue(link, "SELECT hold_lease($1)", PARAMETERS(parameters[0]));
    link_queue(link,
               "INSERT INTO reserved_keys VALUES ($3 || '.' || $4, $5, $1, $2)"
               " ON CONFLICT DO NOTHING",
               parameters);
    const struct answer *held = link_queue(link, "SELECT 1" THIS_RESERVATION, parameters);
    if (!send_for_rows(link, queue_find(link, lookup, key), lookup_specs[lookup].table, found,
                       error))
        return false;
    if (found->list.count > before)
        return !held->rows || link_run(link, "DELETE" THIS_RESERVATION, parameters, error);
    return held->rows ||
           refuse(error, ERROR_RATE_LIMITED, "another request is taking that; try again");
}

static bool store_search(struct store *store, enum search search, const char *key, int64_t from,
                         struct records *rows, struct error *error) {
    const struct search_spec *spec = &search_specs[search];
    struct link *link = link_of(store);
    struct buffer sql = {0};
    sql_search(&sql, search);
    const struct answer *answer = queue_built(
        link, &sql,
        PARAMETERS(key_parameter(spec->table, spec->clauses, key), WHOLE_PARAMETER(from)));
    return send_for_rows(link, answer, spec->table, rows, error);
}

static bool store_claim(struct store *store, uint64_t account, struct error *error) {
    if (!account) return true;
    if (!send_releases(store, error)) return false;
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS_MAX; attempt++) {
        const struct answer *answer =
            link_run(link_of(store), "SELECT claim_account($1, $2)",
                     PARAMETERS(WHOLE_PARAMETER(store->epoch), WHOLE_PARAMETER(account)), error);
        if (!answer) return false;
        const uint64_t holder = (uint64_t)answer_whole(answer, 0, 0);
        if (holder)
            return holder == store->epoch ||
                   refuse_with(error, ERROR_REDIRECT, DETAILS(NUMBER_DETAIL("node", holder)),
                               "account %" PRIu64 " is on another node", account);
    }
    return refuse(error, ERROR_RATE_LIMITED, "account %" PRIu64 " keeps moving; try again",
                  account);
}

static void store_release(struct store *store, uint64_t account) {
    struct error error;
    if (account) array_push(&((struct postgres_store *)store)->unreleased, account);
    if (!send_releases(store, &error))
        log_debug("account %" PRIu64 " will be released later: %s", account, error.message);
}

static bool store_load(struct store *store, uint64_t account, struct records *rows,
                       struct error *error) {
    struct link *link = link_of(store);
    const struct answer *answers[TABLE_LEDGER];
    link_queue(link, BEGIN_SNAPSHOT, NULL);
    for (enum table table = 0; table < TABLE_LEDGER; table++) {
        struct buffer sql = {0};
        sql_select(&sql, table, "account");
        answers[table] = queue_built(link, &sql, PARAMETERS(WHOLE_PARAMETER(account)));
    }
    if (!link_run(link, "COMMIT", NULL, error)) return false;
    for (enum table table = 0; table < TABLE_LEDGER; table++)
        answer_add_rows(answers[table], table, rows);
    return true;
}

static bool store_reserve_ids(struct store *store, uint64_t count, uint64_t *first,
                              struct error *error) {
    const struct answer *answer =
        link_run(link_of(store), "UPDATE meta SET next_id = next_id + $1 RETURNING next_id - $1",
                 PARAMETERS(WHOLE_PARAMETER(count)), error);
    if (answer) *first = (uint64_t)answer_whole(answer, 0, 0);
    return answer;
}

/* It passes over locked rows, so it cannot deadlock with another node's commit. */
#define SWEEP(table, condition) \
    "DELETE FROM " table " WHERE ctid = ANY (ARRAY(SELECT ctid FROM " table " WHERE " condition \
    " LIMIT $3 FOR UPDATE SKIP LOCKED))"

static bool store_sweep(struct store *store, int64_t wall_ms, int64_t audit_from_ms,
                        struct error *error) {
    static const char *const statements[] = {
        SWEEP("sessions", "expires_ms <= $1"), SWEEP("request_keys", "expires_ms <= $1"),
        SWEEP("audit", "wall_ms < $2 AND entry IN (SELECT entry FROM audit ORDER BY 1 LIMIT $3)"),
        SWEEP("outbox", "recipient NOT IN (SELECT epoch FROM nodes)")};
    if (!send_releases(store, error)) return false;
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        link_queue(link_of(store), statements[i],
                   PARAMETERS(WHOLE_PARAMETER(wall_ms), WHOLE_PARAMETER(audit_from_ms),
                              WHOLE_PARAMETER(SWEEP_ROWS_MAX)));
    return link_send(link_of(store), error);
}

static bool store_history(struct store *store, uint64_t item, int64_t after, struct records *rows,
                          struct error *error) {
    return postgres_history(link_of(store), item, after, rows, error);
}

static bool store_flows(struct store *store, int64_t first_day, struct records *rows,
                        struct error *error) {
    return postgres_flows(link_of(store), first_day, rows, error);
}

static bool store_fold(struct store *store, int64_t before_ms, uint64_t *folded,
                       struct error *error) {
    return postgres_fold(link_of(store), before_ms, folded, error);
}

static void store_close(struct store *store) {
    struct postgres_store *self = (struct postgres_store *)store;
    membership_leave(&self->member, self->link);
    link_close(self->link);
    array_free(&self->unreleased);
    free(self->member.url);
    free(self);
}

static const struct store_ops postgres_ops = {
    store_commit, store_find,        store_search,     store_claim,   store_release,
    store_load,   store_reserve_ids, store_sweep,      store_history, store_flows,
    store_fold,   store_close,       store_reserve_key};

struct store *store_open_postgres(const char *url, int64_t lease_ms, struct error *error) {
    struct membership member = {memory_copy_text(url), .lease_ms = lease_ms};
    int64_t wall_ms = 0;
    if (!membership_join(&member, &wall_ms, error)) {
        error_set(error, error->code, NULL, "cannot open the database at store.url: %s",
                  error->message);
        free(member.url);
        return NULL;
    }
    struct postgres_store *self = memory_new(1, sizeof *self);
    *self = (struct postgres_store){
        {&postgres_ops, .boots = member.epoch, .wall_ms = wall_ms, .epoch = member.epoch},
        member,
        membership_link(&member, false)};
    return &self->store;
}
