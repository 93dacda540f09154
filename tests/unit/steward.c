/* The promises of db/steward.h. It needs PostgreSQL: see support/stores.h. */
#include "db/steward.h"

#include <poll.h>
#include <stdio.h>

#include "base/text.h"
#include "db/postgres/membership.h"
#include "tests/unit/support/stores.h"
#include "tests/unit/support/suite.h"

enum { WAIT_MS_MAX = 60000, NAP_MS = 2, SHORT_LEASE_MS = 200 };

struct member {
    struct store *store;
    struct steward *steward;
    struct roll *roll;  /* the latest */
    struct buffer mail; /* a line for each letter so far */
};

static const struct node_card card = {"ws://a", "1.0", "cave,town", "town", UINT64_MAX, 3};

static void take_roll(struct member *member) {
    roll_free(member->roll);
    for (int waited_ms = 0; !(member->roll = steward_take(member->steward)); waited_ms += NAP_MS) {
        require(waited_ms < WAIT_MS_MAX, "no roll came");
        poll(NULL, 0, NAP_MS);
    }
    EACH (letter, &member->roll->letters)
        buffer_format(&member->mail, "%" PRIu64 " %s %s\n", letter->from, letter->kind,
                      letter->body);
}

/* The suite's timeout fails one that never holds. */
#define AWAIT(member, condition) \
    while (!(condition)) take_roll(member)

static struct member given_a_member(int64_t lease_ms) {
    struct member member = {given_a_node(lease_ms)};
    member.steward = steward_start(member.store, &card, NULL, NULL);
    take_roll(&member);
    return member;
}

static void dismiss(struct member *member) {
    if (member->steward) steward_stop(member->steward);
    member->store->ops->close(member->store);
    roll_free(member->roll);
    buffer_free(&member->mail);
}

static uint64_t owner_of_town(const struct member *member) {
    return member->roll->zones.count ? member->roll->zones.at[0].epoch : 0;
}

static void commit_deed(struct member *member, struct deed deed) {
    struct records records = {0};
    records_add_deed(&records, deed);
    must_commit(member->store, &records);
}

static bool has_read(struct member *member, const char *part) {
    return strstr(buffer_text(&member->mail), part);
}

START_TEST(nodes_see_each_other_come_change_and_go) {
    const int64_t before_ms = steward_clock_ms();
    struct member first = given_a_member(LONG_LEASE_MS);
    ck_assert_int_ge(first.roll->good_until_ms, before_ms + LONG_LEASE_MS);
    ck_assert_int_le(first.roll->good_until_ms, steward_clock_ms() + LONG_LEASE_MS);
    struct member second = given_a_member(LONG_LEASE_MS);
    AWAIT(&first, first.roll->nodes.count == 2);
    const struct node *seen = &first.roll->nodes.at[1];
    ck_assert_uint_eq(seen->epoch, 2);
    ck_assert_str_eq(seen->card.url, "ws://a");
    ck_assert_str_eq(seen->card.zones, "cave,town");
    ck_assert_str_eq(seen->card.preferred, "town");
    ck_assert(seen->card.content_hash == UINT64_MAX && seen->card.players == 3);
    ck_assert(seen->lease_ms == LONG_LEASE_MS && seen->left_ms > 0);
    ck_assert_int_eq(seen->schema, first.roll->schema);

    steward_declare(second.steward, &(struct node_card){"ws://a", .is_draining = true});
    AWAIT(&first, first.roll->nodes.at[1].card.is_draining);
    dismiss(&second);
    AWAIT(&first, first.roll->nodes.count == 1);
    dismiss(&first);
}
END_TEST

START_TEST(a_zone_has_one_owner_until_it_is_passed_on) {
    struct member first = given_a_member(LONG_LEASE_MS);
    struct member second = given_a_member(LONG_LEASE_MS);
    steward_claim(first.steward, "town");
    AWAIT(&second, owner_of_town(&second) == 1);
    steward_claim(second.steward, "town");
    steward_claim(second.steward, "wood");
    AWAIT(&second, second.roll->zones.count == 2);
    ck_assert_uint_eq(owner_of_town(&second), 1);

    commit_deed(&first, (struct deed){DEED_PASS_ZONE, .to = 2, .name = "town"});
    AWAIT(&first, first.roll->last_commit == 1);
    ck_assert_uint_eq(owner_of_town(&first), 2);
    commit_deed(&second, (struct deed){DEED_PASS_ZONE, .name = "town"});
    AWAIT(&first, first.roll->zones.count == 1);
    ck_assert_str_eq(first.roll->zones.at[0].zone, "wood");
    dismiss(&second);
    dismiss(&first);
}
END_TEST

START_TEST(letters_come_once_and_in_order_to_those_they_are_for) {
    struct member sender = given_a_member(LONG_LEASE_MS);
    struct member reader = given_a_member(LONG_LEASE_MS);
    struct member other = given_a_member(LONG_LEASE_MS);
    struct records records = {0};
    struct buffer expected = {0};
    for (int i = 0; i < 2 * LETTERS_PER_ROLL_MAX + 1; i++) {
        char body[sizeof "-2147483648"];
        snprintf(body, sizeof body, "%d", i);
        records_add_deed(&records, (struct deed){DEED_LETTER, 2, .name = "count", .body = body});
        buffer_format(&expected, "1 count %d\n", i);
    }
    records_add_deed(&records, (struct deed){DEED_LETTER, 99, .name = "lost", .body = ""});
    must_commit(sender.store, &records);
    ask_postgres("SELECT end_connections(badge(2, true))");
    commit_deed(&sender, (struct deed){DEED_LETTER, .name = "end", .body = "É"});
    buffer_add_text(&expected, "1 end É\n");

    AWAIT(&reader, has_read(&reader, "end"));
    AWAIT(&other, has_read(&other, "end"));
    take_roll(&reader);
    ck_assert(text_equal(buffer_text(&reader.mail), buffer_text(&expected)));
    ck_assert_str_eq(buffer_text(&other.mail), "1 end É\n");
    AWAIT(&sender, sender.roll->last_commit == 2 && !ask_postgres("SELECT count(*) FROM outbox"));
    ck_assert_uint_eq(sender.mail.length, 0);
    buffer_free(&expected);
    dismiss(&other);
    dismiss(&reader);
    dismiss(&sender);
}
END_TEST

START_TEST(a_letter_is_found_without_its_notify) {
    struct member reader = given_a_member(LONG_LEASE_MS);
    ask_postgres("INSERT INTO outbox (recipient, sender, kind, body) VALUES (1, 5, 'quiet', '')");
    AWAIT(&reader, has_read(&reader, "5 quiet"));
    dismiss(&reader);
}
END_TEST

/* It owns the town and account 7, and its lease is over. */
static struct member given_a_silent_member(void) {
    struct error error;
    struct member silent = given_a_member(LONG_LEASE_MS);
    ck_assert(silent.store->ops->claim(silent.store, 7, &error));
    steward_claim(silent.steward, "town");
    AWAIT(&silent, owner_of_town(&silent));
    steward_stop(silent.steward);
    silent.steward = NULL;
    while (
        ask_postgres("UPDATE nodes SET expires = now() WHERE epoch = 1 RETURNING (SELECT count(*)"
                     " FROM pg_locks WHERE classid = 'questd'::regclass"
                     " AND objid = badge(1, true)::oid)"))
        poll(NULL, 0, NAP_MS);
    return silent;
}

static void let_postgres_have_run_for_a_day(void) {
    ask_postgres("UPDATE starts SET seen = seen - interval '1 day'");
}

START_TEST(a_silent_node_is_struck_off_but_not_within_a_lease_of_the_databases_start) {
    struct error error;
    struct member silent = given_a_silent_member();
    struct member heir = given_a_member(LONG_LEASE_MS);
    ck_assert_uint_eq(owner_of_town(&heir), 1);
    let_postgres_have_run_for_a_day();
    AWAIT(&heir, heir.roll->nodes.count == 1);
    ck_assert_uint_eq(owner_of_town(&heir), 0);
    ck_assert(heir.store->ops->claim(heir.store, 7, &error));

    silent.steward = steward_start(silent.store, &card, NULL, NULL);
    take_roll(&silent);
    ck_assert(silent.roll->is_struck_off);
    ck_assert_int_eq(ask_postgres("SELECT count(*) FROM nodes"), 1);
    dismiss(&silent);
    dismiss(&heir);
}
END_TEST

static struct link *given_an_open_commit(const struct store *store) {
    struct error error;
    struct link *link = membership_link(membership_of(store), false);
    require(link_script(link,
                        "BEGIN; SELECT begin_commit(1, 1, 0);"
                        "INSERT INTO wallets VALUES (7, 9, 'gold', 5)",
                        &error),
            "%s", error.message);
    return link;
}

START_TEST(a_frozen_nodes_open_transaction_does_not_block_a_takeover) {
    struct error error;
    struct member frozen = given_a_silent_member();
    struct link *link = given_an_open_commit(frozen.store);
    struct member heir = given_a_member(LONG_LEASE_MS);
    let_postgres_have_run_for_a_day();
    AWAIT(&heir, heir.roll->nodes.count == 1);
    ck_assert(heir.store->ops->claim(heir.store, 7, &error));
    ck_assert(!link_script(link, "COMMIT", &error));
    ck_assert_int_eq(gold_of(heir.store, 7), -1);
    link_close(link);
    dismiss(&frozen);
    dismiss(&heir);
}
END_TEST

START_TEST(postgres_itself_ends_a_transaction_that_is_idle_for_a_lease) {
    struct error error;
    struct store *frozen = given_a_node(SHORT_LEASE_MS);
    struct link *link = given_an_open_commit(frozen);
    ck_assert_int_eq(ask_postgres("DELETE FROM nodes RETURNING epoch"), 1);
    ck_assert(!link_script(link, "COMMIT", &error));
    ck_assert_int_eq(gold_of(frozen, 7), -1);
    link_close(link);
    frozen->ops->close(frozen);
}
END_TEST

Suite *steward_suite(void) {
    if (!is_on_postgres()) return suite_of("steward", NULL, NULL);
    return suite_of("steward",
                    TESTS(nodes_see_each_other_come_change_and_go,
                          a_zone_has_one_owner_until_it_is_passed_on,
                          letters_come_once_and_in_order_to_those_they_are_for,
                          a_letter_is_found_without_its_notify,
                          a_silent_node_is_struck_off_but_not_within_a_lease_of_the_databases_start,
                          a_frozen_nodes_open_transaction_does_not_block_a_takeover,
                          postgres_itself_ends_a_transaction_that_is_idle_for_a_lease),
                    NULL);
}
