/* The promises of db/store.h, which every kind of store keeps: see support/stores.h. What needs a
 * real file is in tests/e2e/database.test.js. */
#include "tests/unit/support/stores.h"
#include "tests/unit/support/suite.h"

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
    struct store *rival = store->epoch ? given_a_store() : store;
    ck_assert(!rival->ops->claim(rival, 1, &error));
    ck_assert(rival->ops->claim(rival, 2, &error));
    store->ops->release(store, 1);
    ck_assert(rival->ops->claim(rival, 1, &error));
    if (rival != store) rival->ops->close(rival);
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

static void put_item(struct records *records, int64_t id, int64_t account, int64_t character,
                     int64_t count) {
    records_put(records, TABLE_ITEMS,
                &(struct item_record){id, account, character, "axe", count, "bag"});
}

START_TEST(a_fixed_column_changes_only_when_its_row_is_erased_first) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_item(&records, 7, 1, 9, 1);
    put_item(&records, 7, 2, 9, 2);
    put_item(&records, 8, 1, 9, 1);
    must_commit(store, &records);
    put_item(&records, 8, 1, 9, 5);
    records_erase(&records, TABLE_ITEMS, &(struct item_record){8});
    put_item(&records, 8, 2, 10, 3);
    must_commit(store, &records);
    ck_assert_str_eq(describe_account(store, 1), "items 7 1 9 'axe' 2 'bag' NULL 0 0 0 NULL\n");
    ck_assert_str_eq(describe_account(store, 2), "items 8 2 10 'axe' 3 'bag' NULL 0 0 0 NULL\n");
    store->ops->close(store);
}
END_TEST

START_TEST(a_name_passes_between_accounts_in_one_commit) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_account(&records, 2, "ash");
    must_commit(store, &records);
    put_account(&records, 2, NULL);
    put_account(&records, 1, "ash");
    must_commit(store, &records);
    ck_assert_str_eq(describe_account(store, 1), "accounts 1 0 'ash' 'ash' NULL NULL\n");
    ck_assert_str_eq(describe_account(store, 2), "accounts 2 0 NULL NULL NULL NULL\n");
    store->ops->close(store);
}
END_TEST

START_TEST(text_stays_text) {
    static const char *const names[] = {"",           "NULL",     "'); DROP TABLE accounts; --",
                                        "{\"a\",\\}", "$1 ?1 %s", "Åsa 🐉\n"};
    struct store *store = given_a_store();
    struct records records = {0};
    struct error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) put_account(&records, (int64_t)i + 1, names[i]);
    must_commit(store, &records);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ck_assert(store->ops->find(store, LOOKUP_ACCOUNT_NAME, names[i], &records, &error));
        ck_assert_uint_eq(records.list.count, i + 1);
        ck_assert_str_eq(((const struct account_record *)records.list.at[i].fields)->name,
                         names[i]);
    }
    records_free(&records);
    ck_assert(!finds(store, LOOKUP_ACCOUNT_NAME, "\xff"));
    ck_assert(finds(store, LOOKUP_ACCOUNT_ID, "1"));
    ck_assert(!finds(store, LOOKUP_ACCOUNT_ID, "1 OR true"));
    store->ops->close(store);
}
END_TEST

static const char *search(struct store *store, enum search way, const char *key, int64_t from) {
    struct records rows = {0};
    struct error error;
    require(store->ops->search(store, way, key, from, &rows, &error), "%s", error.message);
    return describe_rows(&rows);
}

static void put_audit(struct records *records, int64_t wall_ms, int64_t subject,
                      const char *arguments) {
    records_put(records, TABLE_AUDIT,
                &(struct audit_record){0, wall_ms, subject, "", "", "run", arguments, "ok"});
}

START_TEST(searches_go_by_bytes_and_by_entry) {
    struct store *store = given_a_store();
    struct records records = {0};
    struct error error;
    put_account(&records, 1, "é");
    put_account(&records, 2, "z");
    put_account(&records, 3, "a");
    for (int64_t i = 1; i <= 3; i++) put_audit(&records, i * 10, i % 2, "{}");
    records_put(&records, TABLE_DELIVERIES, &(struct delivery_record){6, 0, "b"});
    records_put(&records, TABLE_DELIVERIES, &(struct delivery_record){5, 0, "a"});
    must_commit(store, &records);
    ck_assert_str_eq(search(store, SEARCH_ACCOUNT_NAMES, "b", 0),
                     "accounts 2 0 'z' 'z' NULL NULL\naccounts 1 0 'é' 'é' NULL NULL\n");
    ck_assert_str_eq(search(store, SEARCH_AUDIT_OF, "1", INT64_MAX),
                     "audit 3 30 1 '' '' 'run' '{}' 'ok'\naudit 1 10 1 '' '' 'run' '{}' 'ok'\n");
    ck_assert_str_eq(search(store, SEARCH_DELIVERIES, "", 5), "deliveries 6 0 'b'\n");

    ck_assert(store->ops->sweep(store, 0, 20, &error));
    ck_assert_str_eq(search(store, SEARCH_AUDIT, "", 3), "audit 2 20 0 '' '' 'run' '{}' 'ok'\n");
    store->ops->close(store);
}
END_TEST

START_TEST(a_purge_takes_what_came_before_it_and_nobody_elses) {
    struct store *store = given_a_store();
    struct records records = {0};
    put_item(&records, 1, 1, 9, 1);
    put_item(&records, 2, 1, 90, 1);
    put_gold(&records, 1, 5);
    put_gold(&records, 2, 6);
    records_put(&records, TABLE_VARIABLES, &(struct variable_record){1, "character", "9", "a", ""});
    put_audit(&records, 0, 1, "{\"in\":[{\"actor\":\"9\"}]}");
    put_audit(&records, 0, 1, "{\"character\":90}");
    records_purge(&records, TABLE_CHARACTERS, &(struct character_record){9, 1});
    put_item(&records, 3, 1, 9, 1);
    must_commit(store, &records);
    ck_assert_str_eq(describe_account(store, 1), "items 2 1 90 'axe' 1 'bag' NULL 0 0 0 NULL\n"
                                                 "items 3 1 9 'axe' 1 'bag' NULL 0 0 0 NULL\n");
    ck_assert_str_eq(search(store, SEARCH_AUDIT, "", INT64_MAX),
                     "audit 2 0 1 '' '' 'run' '{\"character\":90}' 'ok'\n"
                     "audit 1 0 1 '' '' 'run' '{}' 'ok'\n");

    records_purge(&records, TABLE_ACCOUNTS, &(struct account_record){1});
    must_commit(store, &records);
    ck_assert_str_eq(describe_account(store, 1), "");
    ck_assert(!strstr(search(store, SEARCH_AUDIT, "", INT64_MAX), "90"));
    ck_assert_int_eq(gold_of(store, 2), 6);
    store->ops->close(store);
}
END_TEST

static const char *history(struct store *store, uint64_t item, int64_t after) {
    struct records rows = {0};
    struct error error;
    require(store->ops->history(store, item, after, &rows, &error), "%s", error.message);
    return describe_rows(&rows);
}

START_TEST(a_fold_turns_old_entries_into_balances) {
    static const struct ledger_record entries[] = {{0, 10, 1, 9, 7, "axe", 3, "loot", ""},
                                                   {0, 20, 1, 9, 7, "axe", -3, "trade", ""},
                                                   {0, 20, 2, 8, 7, "axe", 3, "trade", ""},
                                                   {0, 30, 2, 8, 7, "axe", -1, "sell", ""}};
    struct store *store = given_a_store();
    struct records records = {0};
    struct error error;
    uint64_t folded = 0;
    for (size_t i = 0; i < COUNT_OF(entries); i++) records_put(&records, TABLE_LEDGER, &entries[i]);
    must_commit(store, &records);
    ck_assert_str_eq(history(store, 7, 3), "ledger 4 30 2 8 7 'axe' -1 'sell' ''\n");

    static const uint64_t taken_by_turn[] = {0, 1, 2};
    for (size_t turn = 0; turn < COUNT_OF(taken_by_turn); turn++) {
        require(store->ops->fold(store, 10 * ((int64_t)turn + 1), &folded, &error), "%s",
                error.message);
        ck_assert_uint_eq(folded, taken_by_turn[turn]);
    }
    ck_assert_str_eq(history(store, 7, 0), "ledger 0 0 2 8 7 'axe' 3 'folded' ''\n"
                                           "ledger 4 30 2 8 7 'axe' -1 'sell' ''\n");
    store->ops->close(store);
}
END_TEST

START_TEST(flows_add_up_and_never_overflow) {
    struct store *store = given_a_store();
    struct records records = {0};
    struct error error;
    for (int round = 0; round < 2; round++) {
        for (int64_t day = 1; day <= 3; day++) {
            const struct flow_record loot = {day, "gold", "loot", "rat", day, 1};
            records_put(&records, TABLE_FLOWS, &loot);
            records_put(&records, TABLE_FLOWS, &loot);
            records_put(&records, TABLE_FLOWS,
                        &(struct flow_record){2, "gems", "run", "", INT64_C(1) << 61});
        }
        must_commit(store, &records);
    }
    ck_assert(store->ops->flows(store, 2, &records, &error));
    ck_assert_str_eq(describe_rows(&records), "flows 2 'gems' 'run' '' 4611686018427387904 0\n"
                                              "flows 2 'gold' 'loot' 'rat' 20 8\n");
    store->ops->close(store);
}
END_TEST

START_TEST(reserved_ids_follow_each_other) {
    struct store *store = given_a_store();
    struct error error;
    uint64_t first = 0;
    ck_assert(store->ops->reserve_ids(store, 100, &first, &error));
    ck_assert_uint_eq(first, 1);
    ck_assert(store->ops->reserve_ids(store, 5, &first, &error));
    ck_assert_uint_eq(first, 101);
    store->ops->close(store);
}
END_TEST

Suite *store_suite(void) {
    return suite_of("store",
                    TESTS(rows_are_written_in_order_and_loaded_by_account,
                          a_commit_that_was_applied_already_does_nothing,
                          a_commit_that_fails_leaves_nothing_and_can_be_tried_again,
                          an_account_has_one_owner_at_a_time, a_sweep_deletes_only_what_has_expired,
                          a_fixed_column_changes_only_when_its_row_is_erased_first,
                          a_name_passes_between_accounts_in_one_commit, text_stays_text,
                          searches_go_by_bytes_and_by_entry,
                          a_purge_takes_what_came_before_it_and_nobody_elses,
                          a_fold_turns_old_entries_into_balances, flows_add_up_and_never_overflow,
                          reserved_ids_follow_each_other),
                    NULL);
}
