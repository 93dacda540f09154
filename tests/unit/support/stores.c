#include "tests/unit/support/stores.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/unit/support/suite.h"

enum { TEXT_BYTES = 1024 };

bool is_on_postgres(void) {
    return getenv("QUESTD_TEST_POSTGRES");
}

/* Check runs each test in a process of its own. */
static const char *world_url(void) {
    static char url[TEXT_BYTES];
    if (*url) return url;
    snprintf(url, sizeof url, "%s?options=-csearch_path%%3Dworld_%d",
             getenv("QUESTD_TEST_POSTGRES"), getpid());
    struct error error;
    struct link *link = link_open(url, (struct link_options){0}, &error);
    char *script = memory_format("DROP SCHEMA IF EXISTS world_%d CASCADE; CREATE SCHEMA world_%d",
                                 getpid(), getpid());
    require(link && link_script(link, script, &error), "%s", error.message);
    free(script);
    link_close(link);
    return url;
}

struct store *given_a_node(int64_t lease_ms) {
    struct error error;
    struct store *store = store_open_postgres(world_url(), lease_ms, &error);
    require(store, "%s", error.message);
    return store;
}

struct store *given_a_store(void) {
    if (is_on_postgres()) return given_a_node(LONG_LEASE_MS);
    struct error error;
    struct store *store = store_open_sqlite(NULL, &error);
    require(store, "%s", error.message);
    return store;
}

struct link *given_a_link(void) {
    return link_new(world_url(), (struct link_options){0});
}

int64_t ask_postgres(const char *format, ...) {
    char sql[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql, sizeof sql, format, arguments);
    va_end(arguments);
    struct error error;
    struct link *link = given_a_link();
    const struct answer *answer = link_run(link, sql, NULL, &error);
    require(answer, "%s: %s", sql, error.message);
    const int64_t value = answer->rows ? answer_whole(answer, 0, 0) : 0;
    link_close(link);
    return value;
}

static bool commit_and_empty(struct store *store, uint64_t number, struct records *records,
                             struct error *error) {
    const bool ok = store->ops->commit(store, (struct commit){number, 0, records}, error);
    records_free(records);
    *records = (struct records){0};
    return ok;
}

bool try_commit(struct store *store, uint64_t number, struct records *records) {
    struct error error;
    return commit_and_empty(store, number, records, &error);
}

void must_commit(struct store *store, struct records *records) {
    struct error error;
    require(commit_and_empty(store, ++store->last_commit, records, &error), "%s", error.message);
}

void put_gold(struct records *records, int64_t account, int64_t amount) {
    records_put(records, TABLE_WALLETS, &(struct wallet_record){account, 9, "gold", amount});
}

void put_account(struct records *records, int64_t account, const char *name) {
    records_put(records, TABLE_ACCOUNTS,
                &(struct account_record){.account = account, .name = name, .folded_name = name});
}

int64_t gold_of(struct store *store, uint64_t account) {
    struct records rows = {0};
    struct error error;
    require(store->ops->load(store, account, &rows, &error), "%s", error.message);
    int64_t amount = -1;
    EACH (row, &rows.list) {
        if (row->table == TABLE_WALLETS)
            amount = ((const struct wallet_record *)row->fields)->amount;
    }
    records_free(&rows);
    return amount;
}

bool finds(struct store *store, enum lookup lookup, const char *key) {
    struct records found = {0};
    struct error error;
    require(store->ops->find(store, lookup, key, &found, &error), "%s", error.message);
    const bool any = found.list.count > 0;
    records_free(&found);
    return any;
}

const char *describe_rows(struct records *rows) {
    static struct buffer text;
    text.length = 0;
    EACH (row, &rows->list) {
        buffer_add_text(&text, table_specs[row->table].name);
        EACH_COLUMN (column, row->table) {
            const void *value = (const char *)row->fields + column->offset;
            if (!column->is_text) buffer_format(&text, " %" PRId64, *(const int64_t *)value);
            else if (!*(const char *const *)value) buffer_add_text(&text, " NULL");
            else buffer_format(&text, " '%s'", *(const char *const *)value);
        }
        buffer_add_char(&text, '\n');
    }
    records_free(rows);
    *rows = (struct records){0};
    return buffer_text(&text);
}

const char *describe_account(struct store *store, uint64_t account) {
    struct records rows = {0};
    struct error error;
    require(store->ops->load(store, account, &rows, &error), "%s", error.message);
    return describe_rows(&rows);
}
