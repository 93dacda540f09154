/* The exact patches that clients are sent. That they add up is in properties/copies.c. */
#include "tests/unit/support/fixtures.h"

static const char game[] =
    "{'stats': {'armor': {'base': 1, 'visible': 'public'}, 'wit': {'base': 2},"
    "           'luck': {'base': 3, 'visible': 'server'}},"
    " 'pools': {'hp': {'max': 10, 'vital': true, 'visible': 'public'}},"
    " 'damage_types': {'plain': {}}, 'currencies': {'gold': {}}, 'slots': {'head': {}},"
    " 'items': {'herb': {'stack': 9},"
    "           'helm': {'slot': 'head', 'modifiers': [{'stat': 'armor', 'flat': 4},"
    "                    {'stat': 'wit', 'flat': 4}, {'stat': 'luck', 'flat': 4}]}},"
    " 'zones': {'field': {'size': [10, 10]}}, 'actors': {'hero': {'playable': true}}}";

static const char hit[] = "[{'do': 'damage', 'type': 'plain', 'amount': 3}]";

/* A new database gives out ids from 1: an account and an actor for each player, then items. */
#define OWNER "'2'"
#define ITEM "'5'"

static struct stage *stage;
static struct player *owner, *watcher;
static json_t *sent[2]; /* to each of those: the patches that no assertion has taken yet */

static void record(struct outlet *outlet, struct span text, bool is_first_part) {
    (void)is_first_part;
    json_t *frame = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, NULL);
    require(frame, "%.*s is not JSON", (int)text.length, text.bytes);
    json_t *state = json_object_get(frame, "state");
    json_array_append(sent[outlet == &watcher->outlet], state ? state : json_null());
    json_decref(frame);
}

static void when_a_tick_ends(void) {
    realm_settle(&stage->realm);
    stage_flush(stage);
}

#define assert_sent(player, patches) \
    do { \
        assert_json(sent[(player) == watcher], patches); \
        json_array_clear(sent[(player) == watcher]); \
    } while (0)

static void given_an_owner_who_did(const char *actions) {
    stage = given_a_stage(game);
    owner = given_a_player(stage, "ash");
    watcher = given_a_player(stage, "birch");
    when_running(stage, owner, actions);
    when_a_tick_ends();
    for (size_t i = 0; i < COUNT_OF(sent); i++) sent[i] = json_array();
    owner->outlet.send = watcher->outlet.send = record;
}

static void finish(void) {
    assert_sent(owner, "[]");
    assert_sent(watcher, "[]");
    for (size_t i = 0; i < COUNT_OF(sent); i++) json_decref(sent[i]);
    stage_destroy(stage);
}

START_TEST(equipping_tells_each_audience_its_own_part) {
    given_an_owner_who_did("[{'do': 'give', 'item': 'helm'}]");
    when_asking(stage, owner, "{'op': 'equip', 'item': 'helm'}");
    when_a_tick_ends();
    assert_sent(owner,
                "[{'actors': {" OWNER ": {'stats': {'armor': 5, 'wit': 6},"
                "  'equipment': {'head': {'item': " ITEM ", 'def': 'helm'}}}},"
                "  'items': {" ITEM ": {'place': 'equipped', 'slot': 'head', 'cell': null}}}]");
    assert_sent(watcher, "[{'actors': {" OWNER ": {'stats': {'armor': 5},"
                         "  'equipment': {'head': {'item': " ITEM ", 'def': 'helm'}}}}}]");
    finish();
}
END_TEST

START_TEST(a_stack_sends_its_count_alone_and_then_null) {
    given_an_owner_who_did("[{'do': 'give', 'item': 'herb', 'count': 2}]");
    for (int i = 0; i < 2; i++) {
        when_asking(stage, owner, "{'op': 'item.destroy', 'item': 'herb'}");
        when_a_tick_ends();
    }
    assert_sent(owner, "[{'items': {" ITEM ": {'count': 1}}}, {'items': {" ITEM ": null}}]");
    finish();
}
END_TEST

START_TEST(many_changes_in_one_tick_make_one_patch) {
    given_an_owner_who_did("[]");
    for (int i = 0; i < 3; i++) {
        when_running(stage, owner, hit);
        realm_settle(&stage->realm);
    }
    when_a_tick_ends();
    assert_sent(owner, "[{'actors': {" OWNER ": {'pools': {'hp': 1}}}}]");
    assert_sent(watcher, "[{'actors': {" OWNER ": {'pools': {'hp': 1}}}}]");
    finish();
}
END_TEST

START_TEST(what_came_with_a_reply_is_not_sent_again) {
    given_an_owner_who_did("[]");
    when_running(stage, owner, hit);
    realm_settle(&stage->realm);
    viewer_flush(&stage->realm.views, owner->viewer, (struct span){0});
    when_running(stage, owner, "[{'do': 'give', 'currency': 'gold', 'count': 4}]");
    when_a_tick_ends();
    assert_sent(owner, "[{'actors': {" OWNER ": {'pools': {'hp': 7}}}}, {'wallet': {'gold': 4}}]");
    assert_sent(watcher, "[{'actors': {" OWNER ": {'pools': {'hp': 7}}}}]");
    finish();
}
END_TEST

START_TEST(an_idle_world_sends_nothing_and_one_who_leaves_becomes_null) {
    given_an_owner_who_did("[]");
    when_waiting(stage, 60000);
    when_a_tick_ends();
    assert_sent(watcher, "[]");
    struct error error;
    ck_assert(stage_leave(stage, owner, &error));
    when_a_tick_ends();
    assert_sent(watcher, "[{'actors': {" OWNER ": null}}]");
    finish();
}
END_TEST

START_TEST(a_change_in_the_middle_of_a_round_reaches_each_viewer_once) {
    given_an_owner_who_did("[]");
    struct views *views = &stage->realm.views;
    when_running(stage, owner, hit);
    realm_settle(&stage->realm);
    views_start_round(views);
    views_continue_round(views, 1);
    when_running(stage, owner, hit);
    realm_settle(&stage->realm);
    views_continue_round(views, 1);
    ck_assert(!views->round.is_on);
    assert_sent(owner, "[{'actors': {" OWNER ": {'pools': {'hp': 7}}}}]");
    assert_sent(watcher, "[{'actors': {" OWNER ": {'pools': {'hp': 4}}}}]");
    when_a_tick_ends();
    assert_sent(owner, "[{'actors': {" OWNER ": {'pools': {'hp': 4}}}}]");
    finish();
}
END_TEST

START_TEST(a_round_misses_nobody_when_a_viewer_that_has_had_its_turn_leaves) {
    given_an_owner_who_did("[]");
    struct views *views = &stage->realm.views;
    when_running(stage, watcher, hit);
    realm_settle(&stage->realm);
    views_start_round(views);
    views_continue_round(views, 1);
    struct error error;
    ck_assert(stage_leave(stage, owner, &error));
    realm_settle(&stage->realm);
    json_array_clear(sent[0]);
    views_continue_round(views, 1);
    assert_sent(watcher, "[{'actors': {" OWNER ": null, '4': {'pools': {'hp': 7}}}}]");
    finish();
}
END_TEST

Suite *patches_suite(void) {
    return suite_of("patches",
                    TESTS(equipping_tells_each_audience_its_own_part,
                          a_stack_sends_its_count_alone_and_then_null,
                          many_changes_in_one_tick_make_one_patch,
                          what_came_with_a_reply_is_not_sent_again,
                          a_change_in_the_middle_of_a_round_reaches_each_viewer_once,
                          a_round_misses_nobody_when_a_viewer_that_has_had_its_turn_leaves,
                          an_idle_world_sends_nothing_and_one_who_leaves_becomes_null),
                    NULL);
}
