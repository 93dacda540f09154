/* The promises of db/store.h. What needs a real file is in tests/e2e/database.test.js. */
#include "db/store.h"

#include "tests/unit/support/suite.h"

static struct store *given_a_store(void) {
    struct error error;
    struct store *store = store_open_sqlite(NULL, &error);
    require(store, "%s", error.message);
    return store;
}

/* Empties `records`. */
static bool try_commit(struct store *store, uint64_t number, struct records *records) {
    struct error error;
    const bool ok = store->ops->commit(store, (struct commit){number, 0, records}, &error);
    records_free(records);
    *records = (struct records){0};
    return ok;
}

static void put_gold(struct records *records, int64_t account, int64_t amount) {
    records_put(records, TABLE_WALLETS, &(struct wallet_record){account, 9, "gold", amount});
}

static void put_account(struct records *records, int64_t account, const char *name) {
    records_put(records, TABLE_ACCOUNTS,
                &(struct account_record){.account = account, .name = name, .folded_name = name});
}

/* -1 if the account has no such row. */
static int64_t gold_of(struct store *store, uint64_t account) {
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

static bool finds(struct store *store, enum lookup lookup, const char *key) {
    struct records found = {0};
    struct error error;
    require(store->ops->find(store, lookup, key, &found, &error), "%s", error.message);
    const bool any = found.list.count > 0;
    records_free(&found);
    return any;
}

START_TEST(rows_are_written_in_order_and_loaded_by_account) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_gold(&records, 1, 5);
    put_gold(&records, 1, INT64_MAX);
    put_gold(&records, 2, 6);
    put_gold(&records, 3, 7);
    records_erase(&records, TABLE_WALLETS, &(struct wallet_record){2, 9, "gold"});
    ck_assert(try_commit(store, 1, &records));
    ck_assert_int_eq(gold_of(store, 1), INT64_MAX);
    ck_assert_int_eq(gold_of(store, 2), -1);
    ck_assert_int_eq(gold_of(store, 3), 7);
    store->ops->close(store);
}
END_TEST

START_TEST(a_commit_that_was_applied_already_does_nothing) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_gold(&records, 1, 5);
    ck_assert(try_commit(store, 1, &records));
    put_gold(&records, 1, 6);
    ck_assert(try_commit(store, 1, &records));
    ck_assert_int_eq(gold_of(store, 1), 5);
    store->ops->close(store);
}
END_TEST

START_TEST(a_commit_that_fails_leaves_nothing_and_can_be_tried_again) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_gold(&records, 1, 5);
    put_account(&records, 1, "ash");
    put_account(&records, 2, "ash");
    ck_assert(!try_commit(store, 1, &records));
    ck_assert_int_eq(gold_of(store, 1), -1);
    ck_assert(!finds(store, LOOKUP_ACCOUNT_NAME, "ash"));

    put_account(&records, 1, "ash");
    ck_assert(try_commit(store, 1, &records));
    ck_assert(finds(store, LOOKUP_ACCOUNT_NAME, "ash"));
    store->ops->close(store);
}
END_TEST

START_TEST(an_account_has_one_owner_at_a_time) {
    struct store *store = given_a_store();
    struct error error;
    ck_assert(store->ops->claim(store, 1, &error));
    ck_assert(!store->ops->claim(store, 1, &error));
    ck_assert(store->ops->claim(store, 2, &error));
    store->ops->release(store, 1);
    ck_assert(store->ops->claim(store, 1, &error));
    store->ops->close(store);
}
END_TEST

START_TEST(a_sweep_deletes_only_what_has_expired) {
    struct store *store = given_a_store();
    struct records records = {0};
    struct error error;
    records_put(&records, TABLE_SESSIONS, &(struct session_record){"old", 1, 1000});
    records_put(&records, TABLE_SESSIONS, &(struct session_record){"new", 1, 1001});
    records_put(&records, TABLE_REQUEST_KEYS, &(struct request_key_record){2, "old", "", "", 1000});
    records_put(&records, TABLE_REQUEST_KEYS, &(struct request_key_record){2, "new", "", "", 1001});
    ck_assert(try_commit(store, 1, &records));

    ck_assert(store->ops->sweep(store, 1000, 0, &error));

    ck_assert(!finds(store, LOOKUP_SESSION, "old"));
    ck_assert(finds(store, LOOKUP_SESSION, "new"));
    ck_assert(store->ops->load(store, 2, &records, &error));
    ck_assert_uint_eq(records.list.count, 1);
    ck_assert_str_eq(((const struct request_key_record *)records.list.at[0].fields)->key, "new");
    records_free(&records);
    store->ops->close(store);
}
END_TEST

Suite *store_suite(void) {
    return suite_of("store",
                    TESTS(rows_are_written_in_order_and_loaded_by_account,
                          a_commit_that_was_applied_already_does_nothing,
                          a_commit_that_fails_leaves_nothing_and_can_be_tried_again,
                          an_account_has_one_owner_at_a_time,
                          a_sweep_deletes_only_what_has_expired),
                    NULL);
}
