/* What db/store.h promises to nodes that share a store. It needs PostgreSQL: see support/stores.h.
 */
#include <pthread.h>

#include "base/random.h"
#include "tests/unit/support/stores.h"
#include "tests/unit/support/suite.h"

static struct store *first, *second;

static void given_two_nodes(void) {
    first = given_a_store();
    second = given_a_store();
}

static void close_both(void) {
    first->ops->close(first);
    second->ops->close(second);
}

static void commit_deed(struct store *store, struct deed deed) {
    struct records records = {0};
    records_add_deed(&records, deed);
    must_commit(store, &records);
}

/* After this node has tried to claim it. */
static uint64_t holder_for(struct store *store, uint64_t account) {
    struct error error;
    if (store->ops->claim(store, account, &error)) return store->epoch;
    require(error.code == ERROR_REDIRECT, "%s", error.message);
    return (uint64_t)error_number(&error, "node");
}

START_TEST(a_claim_names_the_holder_and_only_the_holder_releases) {
    given_two_nodes();
    ck_assert_uint_eq(holder_for(first, 7), 1);
    ck_assert_uint_eq(holder_for(first, 7), 1);
    second->ops->release(second, 7);
    ck_assert_uint_eq(holder_for(second, 7), 1);
    ck_assert_uint_eq(holder_for(first, 0), 1);
    ck_assert_uint_eq(holder_for(second, 0), 2);
    first->ops->close(first);
    ck_assert_uint_eq(holder_for(second, 7), 2);
    second->ops->close(second);
}
END_TEST

START_TEST(an_account_passes_with_its_commit_or_not_at_all) {
    given_two_nodes();
    const struct deed pass = {DEED_PASS_ACCOUNT, .to = 2, .number = 7};
    struct records records = {0};
    ck_assert_uint_eq(holder_for(first, 7), 1);
    commit_deed(second, pass);
    put_account(&records, 1, "ash");
    put_account(&records, 2, "ash");
    records_add_deed(&records, pass);
    ck_assert(!try_commit(first, 1, &records));
    ck_assert_uint_eq(holder_for(second, 7), 1);

    commit_deed(first, pass);
    ck_assert_uint_eq(holder_for(first, 7), 2);
    commit_deed(second, (struct deed){DEED_PASS_ACCOUNT, .to = 99, .number = 7});
    ck_assert_uint_eq(holder_for(first, 7), 1);
    close_both();
}
END_TEST

START_TEST(a_node_that_was_struck_off_can_write_nothing) {
    given_two_nodes();
    struct records records = {0};
    struct error error;
    put_gold(&records, 7, 5);
    must_commit(first, &records);
    ask_postgres("DELETE FROM nodes WHERE epoch = 1");
    put_gold(&records, 7, 6);
    ck_assert(!first->ops->commit(first, (struct commit){2, 0, &records}, &error));
    ck_assert_str_eq(error.message, "this node has lost its lease");
    ck_assert(!first->ops->claim(first, 8, &error));
    ck_assert(!first->ops->reserve_key(first, LOOKUP_DEVICE, "a", 1, &records, &error));
    ck_assert_int_eq(gold_of(second, 7), 5);
    records_free(&records);
    close_both();
}
END_TEST

START_TEST(a_node_whose_commits_the_database_has_lost_strikes_itself_off) {
    given_two_nodes();
    struct records records = {0};
    must_commit(first, &records);
    ask_postgres("UPDATE commits SET number = 0");
    put_gold(&records, 7, 6);
    ck_assert(!try_commit(first, 2, &records));
    ck_assert_int_eq(gold_of(second, 7), -1);
    ck_assert_int_eq(ask_postgres("SELECT min(epoch) FROM nodes"), 2);
    close_both();
}
END_TEST

START_TEST(a_commit_sent_again_on_a_new_connection_counts_once) {
    given_two_nodes();
    for (int attempt = 0; attempt < 2; attempt++) {
        struct records records = {0};
        records_put(&records, TABLE_LEDGER, &(struct ledger_record){.def = "gold", 5, "", ""});
        records_add_deed(&records, (struct deed){DEED_LETTER, .name = "news", .body = "{}"});
        ck_assert(try_commit(first, 1, &records));
        ask_postgres("SELECT end_connections(badge(1, false))");
    }
    ck_assert_int_eq(ask_postgres("SELECT sum(change) FROM ledger"), 5);
    ck_assert_int_eq(ask_postgres("SELECT count(*) FROM outbox"), 1);
    close_both();
}
END_TEST

START_TEST(a_node_that_joins_starts_from_the_latest_time_saved) {
    given_two_nodes();
    struct error error;
    const struct records nothing = {0};
    ck_assert(first->ops->commit(first, (struct commit){1, 5000, &nothing}, &error));
    for (uint64_t epoch = 3; epoch <= 4; epoch++) {
        struct store *next = given_a_store();
        ck_assert_uint_eq(next->epoch, epoch);
        ck_assert_int_eq(next->wall_ms, 5000);
        first->ops->close(first);
        first = next;
    }
    close_both();
}
END_TEST

enum outcome { RESERVED, FOUND, BUSY };

static enum outcome reserve(struct store *store, const char *name, uint64_t ticket) {
    struct records found = {0};
    struct error error;
    const bool ok =
        store->ops->reserve_key(store, LOOKUP_ACCOUNT_NAME, name, ticket, &found, &error);
    require(ok || error.code == ERROR_RATE_LIMITED, "%s", error.message);
    const enum outcome outcome = found.list.count ? FOUND : RESERVED;
    records_free(&found);
    return ok ? outcome : BUSY;
}

START_TEST(a_key_is_reserved_until_its_ticket_is_freed_or_its_node_goes) {
    given_two_nodes();
    struct records records = {0};
    ck_assert_int_eq(reserve(first, "ash", 1), RESERVED);
    ck_assert_int_eq(reserve(first, "ash", 1), RESERVED);
    ck_assert_int_eq(reserve(first, "ash", 2), BUSY);
    ck_assert_int_eq(reserve(second, "ash", 1), BUSY);
    ck_assert_int_eq(reserve(first, "elm", 3), RESERVED);
    ck_assert_int_eq(reserve(first, "oak", 4), RESERVED);

    put_account(&records, 1, "ash");
    records_add_deed(&records, (struct deed){DEED_FREE_KEY, .number = 1});
    records_add_deed(&records, (struct deed){DEED_FREE_KEY, .number = 3});
    must_commit(first, &records);
    ck_assert_int_eq(reserve(second, "ash", 1), FOUND);
    ck_assert_int_eq(reserve(second, "elm", 2), RESERVED);
    ck_assert_int_eq(reserve(second, "oak", 3), BUSY);
    first->ops->close(first);
    ck_assert_int_eq(reserve(second, "oak", 3), RESERVED);
    second->ops->close(second);
}
END_TEST

enum { CONTESTED_COMMITS = 100 };

/* Each node erases the row that the other puts, and so locks the two in the opposite order. */
static void *contest(void *argument) {
    struct store *store = argument;
    const char *const names[] = {"a", "b"};
    for (int i = 0; i < CONTESTED_COMMITS; i++) {
        struct records records = {0};
        records_erase(&records, TABLE_CONTROLS,
                      &(struct control_record){0, names[store->epoch % 2], ""});
        records_put(&records, TABLE_CONTROLS,
                    &(struct control_record){0, names[1 - store->epoch % 2], ""});
        records_put(&records, TABLE_FLOWS, &(struct flow_record){1, "gold", "loot", "", 1});
        must_commit(store, &records);
    }
    return NULL;
}

START_TEST(nodes_that_write_the_same_rows_never_fail_each_other) {
    given_two_nodes();
    pthread_t thread = 0;
    struct records rows = {0};
    struct error error;
    ck_assert_int_eq(pthread_create(&thread, NULL, contest, second), 0);
    contest(first);
    pthread_join(thread, NULL);
    ck_assert(first->ops->flows(first, 0, &rows, &error));
    ck_assert_str_eq(describe_rows(&rows), "flows 1 'gold' 'loot' '' 200 0\n");
    close_both();
}
END_TEST

enum { RANDOM_COMMITS = 20, RANDOM_ROWS = 150, FEW = 3 };

/* Few values, so that rows meet. A unique column is made from the key. */
static void add_random_row(struct random *random, struct records *records) {
    static const char *const words[FEW] = {"1", "character", "É"};
    const enum table table = (enum table)random_below(random, TABLE_LEDGER);
    void *fields = arena_new(&records->arena, 1, table_specs[table].size);
    EACH_COLUMN (column, table) {
        void *value = (char *)fields + column->offset;
        const int64_t choice = (int64_t)random_below(random, FEW);
        const bool is_unique = strstr("folded_name device_hash", column->name);
        if (!column->is_text) *(int64_t *)value = choice;
        else if (is_unique && column->role != COLUMN_KEY)
            *(const char **)value = words[*(int64_t *)fields];
        else *(const char **)value = words[choice];
    }
    if (random_below(random, 4)) records_put(records, table, fields);
    else if (table != TABLE_ACCOUNTS && table != TABLE_CHARACTERS)
        records_erase(records, table, fields);
    else (random_below(random, 2) ? records_erase : records_purge)(records, table, fields);
}

START_TEST(rows_written_in_batches_end_as_they_do_one_by_one_in_sqlite) {
    struct error error;
    struct random random = {SEED};
    first = given_a_store();
    second = store_open_sqlite(NULL, &error);
    for (uint64_t number = 1; number <= RANDOM_COMMITS; number++) {
        struct records records = {0};
        for (int i = 0; i < RANDOM_ROWS; i++) add_random_row(&random, &records);
        ck_assert(second->ops->commit(second, (struct commit){number, 0, &records}, &error));
        must_commit(first, &records);
        for (uint64_t account = 0; account < FEW; account++) {
            char *expected = memory_copy_text(describe_account(second, account));
            ck_assert_str_eq(describe_account(first, account), expected);
            free(expected);
        }
    }
    close_both();
}
END_TEST

Suite *shared_store_suite(void) {
    if (!is_on_postgres()) return suite_of("shared_store", NULL, NULL);
    return suite_of("shared_store",
                    TESTS(a_claim_names_the_holder_and_only_the_holder_releases,
                          an_account_passes_with_its_commit_or_not_at_all,
                          a_node_that_was_struck_off_can_write_nothing,
                          a_node_whose_commits_the_database_has_lost_strikes_itself_off,
                          a_commit_sent_again_on_a_new_connection_counts_once,
                          a_node_that_joins_starts_from_the_latest_time_saved,
                          a_key_is_reserved_until_its_ticket_is_freed_or_its_node_goes,
                          nodes_that_write_the_same_rows_never_fail_each_other),
                    TESTS(rows_written_in_batches_end_as_they_do_one_by_one_in_sqlite));
}
