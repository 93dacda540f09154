/* What the worlds of several nodes tell each other, with the letters as late as a test likes. */
#include <stdio.h>

#include "game/abroad/directory.h"
#include "game/logic/variables.h"
#include "game/party/party.h"
#include "save/variables.h"
#include "tests/unit/support/nodes.h"

static const char game[] =
    "{'game': {'start': {'zone': 'field'}, 'party': {'max': 3}, 'chat': {'burst': 100}, 'hooks': ["
    "   {'event': 'schedule', 'every': 100, 'actions': ["
    "     {'do': 'set', 'variable': 'night', 'to': '1 - var(`night`)'},"
    "     {'do': 'apply', 'effect': 'omen', 'group': 'world'},"
    "     {'do': 'each', 'shape': 'world', 'side': 'any', 'when': 'var(`night`)', 'actions': ["
    "       {'do': 'cue', 'name': 'dusk'}, {'do': 'set', 'variable': 'heads', 'add': 1}]}]}]},"
    " 'variables': {'night': {'scope': 'world'}, 'heads': {'scope': 'world', 'start': 10}},"
    " 'effects': {'banner': {'duration': 30}, 'omen': {'stacking': 'intensity', 'max_stacks': 9}},"
    " 'factions': {'town': {}},"
    " 'zones': {'field': {'size': [10, 10]}, 'crypt': {'size': [10, 10], 'instanced': true}},"
    " 'actors': {'hero': {'playable': true, 'faction': 'town'}}}";

static struct nodes *nodes;
static struct wanderer *ann, *bob, *cy;

static void given_one_on_each_node(void) {
    nodes = given_nodes(game, NODE_COUNT);
    ann = given_a_wanderer(nodes, 0, "Ann");
    bob = given_a_wanderer(nodes, 1, "Bob");
    cy = given_a_wanderer(nodes, 2, "Cy");
}

static struct realm *realm_of(uint32_t node) {
    return &nodes->at[node].stage.realm;
}

static void when_saying(struct wanderer *who, const char *request) {
    when_asking(&who->node->stage, who->player, request);
}

static void when_doing(struct wanderer *who, const char *actions) {
    when_running(&who->node->stage, who->player, actions);
}

static void when_joining(struct wanderer *host, struct wanderer *guest) {
    when_asking_about(host, "party.invite", guest);
    when_letters_arrive(nodes);
    when_asking_about(guest, "party.accept", host);
    when_letters_arrive(nodes);
}

/* The initials of the members as its client has them, with a star after the leader's. */
static const char *party_seen_by(const struct wanderer *who) {
    static char text[2 * WANDERERS_MAX];
    const json_t *party = json_object_get(who->player->state, "party");
    const json_t *members = json_object_get(party, "members");
    size_t length = 0;
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        for (uint32_t at = 0; at < nodes->wanderer_count; at++) {
            const struct player *player = nodes->wanderers[at].player;
            if (player->id == strtoull(json_string_value(member), NULL, 10))
                text[length++] = player->name[0];
        }
        if (json_equal(member, json_object_get(party, "leader"))) text[length++] = '*';
    }
    text[length] = '\0';
    return text;
}

static int count_events(const struct wanderer *who, const char *key, const char *value) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(who->player->events); i++) {
        const char *text =
            json_string_value(json_object_get(json_array_get(who->player->events, i), key));
        count += text && strcmp(text, value) == 0;
    }
    return count;
}

static int64_t stacks_of(const struct wanderer *who, const char *effect) {
    const struct content *content = who->node->stage.realm.world->content;
    return effects_count_stacks(actor_of(who), content_find_saved(content, KIND_EFFECT, effect));
}

static const struct variable_def *variable(const char *id) {
    return content_find_saved(nodes->content, KIND_VARIABLE, id);
}

/* How much that node's next commit adds to it. */
static double added_by(uint32_t node, const char *id) {
    EACH (deed, &realm_of(node)->vault->pending.deeds) {
        if (deed->kind == DEED_ADD_TO_VARIABLE && strcmp(deed->name, id) == 0) return deed->amount;
    }
    return 0;
}

START_TEST(a_whisper_waits_for_one_in_transit_and_follows_one_who_has_moved) {
    given_one_on_each_node();
    when_departing(bob);
    when_saying(ann, "{'op': 'chat', 'channel': 'whisper', 'name': 'Bob', 'text': 'chased'}");
    when_letters_arrive(nodes);
    when_saying(ann, "{'op': 'chat', 'channel': 'whisper', 'name': 'Bob', 'text': 'held'}");
    when_arriving(nodes, bob, 2);
    when_letters_arrive(nodes);

    ck_assert_int_eq(count_events(bob, "text", "chased"), 1);
    ck_assert_int_eq(count_events(bob, "text", "held"), 1);
    ck_assert_int_eq(count_events(cy, "name", "Ann"), 0);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(only_the_latest_messages_wait_for_one_in_transit) {
    given_one_on_each_node();
    when_departing(bob);
    when_letters_arrive(nodes);
    when_saying(ann, "{'op': 'chat', 'channel': 'whisper', 'name': 'Bob', 'text': 'first'}");
    for (int i = 0; i < TIDINGS_HELD_MAX; i++)
        when_saying(ann, "{'op': 'chat', 'channel': 'whisper', 'name': 'Bob', 'text': 'later'}");
    when_arriving(nodes, bob, 0);
    when_letters_arrive(nodes);

    ck_assert_int_eq(count_events(bob, "text", "first"), 0);
    ck_assert_int_eq(count_events(bob, "text", "later"), 64);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(two_guests_on_two_nodes_cannot_both_take_the_last_seat) {
    given_one_on_each_node();
    struct wanderer *dee = given_a_wanderer(nodes, 0, "Dee");
    when_joining(ann, dee);
    when_asking_about(ann, "party.invite", bob);
    when_asking_about(ann, "party.invite", cy);
    when_letters_arrive(nodes);

    when_asking_about(bob, "party.accept", ann);
    when_asking_about(cy, "party.accept", ann);
    when_letters_arrive(nodes);

    ck_assert_str_eq(party_seen_by(dee), "A*DB");
    ck_assert_str_eq(party_seen_by(bob), "A*DB");
    ck_assert_str_eq(party_seen_by(cy), "");
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_guest_who_accepts_two_hosts_at_once_leaves_the_second_with_no_party) {
    given_one_on_each_node();
    when_asking_about(ann, "party.invite", cy);
    when_asking_about(bob, "party.invite", cy);
    when_letters_arrive(nodes);

    when_asking_about(cy, "party.accept", ann);
    when_asking_about(cy, "party.accept", bob);
    when_letters_arrive(nodes);

    ck_assert_str_eq(party_seen_by(ann), "A*C");
    ck_assert_str_eq(party_seen_by(cy), "A*C");
    ck_assert_str_eq(party_seen_by(bob), "");
    nodes_destroy(nodes);
}
END_TEST

START_TEST(the_longest_member_follows_a_leader_and_not_the_one_who_led_before) {
    given_one_on_each_node();
    when_joining(ann, bob);
    when_joining(ann, cy);
    when_asking_about(ann, "party.promote", bob);
    when_letters_arrive(nodes);
    when_asking_about(bob, "party.promote", cy);
    when_letters_arrive(nodes);
    ck_assert_str_eq(party_seen_by(ann), "ABC*");

    when_saying(cy, "{'op': 'party.leave'}");
    when_letters_arrive(nodes);

    ck_assert_str_eq(party_seen_by(ann), "A*B");
    ck_assert_str_eq(party_seen_by(bob), "A*B");
    nodes_destroy(nodes);
}
END_TEST

START_TEST(one_who_arrives_before_any_news_of_its_party_is_still_in_it) {
    given_one_on_each_node();
    struct wanderer *dee = given_a_wanderer(nodes, 0, "Dee");
    when_asking_about(ann, "party.invite", dee);
    when_asking_about(dee, "party.accept", ann);
    when_doing(ann, "[{'do': 'apply', 'effect': 'banner', 'group': 'party'}]");

    when_departing(dee);
    when_arriving(nodes, dee, 1);
    ck_assert_uint_eq(party_id_of(actor_of(dee)), party_id_of(actor_of(ann)));
    when_letters_arrive(nodes);
    when_all_wait(nodes, 29999);

    ck_assert_str_eq(party_seen_by(dee), "A*D");
    ck_assert_str_eq(party_seen_by(ann), "A*D");
    ck_assert_int_eq(stacks_of(dee, "banner"), 1);
    when_all_wait(nodes, 1);
    ck_assert_int_eq(stacks_of(dee, "banner"), 0);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(one_who_never_arrives_is_given_up_after_a_minute) {
    given_one_on_each_node();
    when_joining(ann, bob);
    when_departing(bob);
    when_letters_arrive(nodes);
    realm_hear(realm_of(0), &(struct tiding){TIDING_NODE_WENT, 2});

    when_all_wait(nodes, 59999);
    ck_assert_str_eq(party_seen_by(ann), "A*B");
    when_all_wait(nodes, 1);
    ck_assert_str_eq(party_seen_by(ann), "");
    when_all_wait(nodes, 1);
    when_arriving(nodes, bob, 2);
    ck_assert_ptr_null(actor_of(bob)->party);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_kick_and_an_invitation_reach_one_who_is_in_transit) {
    given_one_on_each_node();
    when_joining(ann, bob);
    when_asking_about(ann, "party.invite", cy);
    when_letters_arrive(nodes);
    when_departing(bob);
    when_departing(cy);
    when_letters_arrive(nodes);

    when_asking_about(ann, "party.kick", bob);
    when_arriving(nodes, cy, 1);
    when_asking_about(cy, "party.accept", ann);
    when_letters_arrive(nodes);
    when_arriving(nodes, bob, 2);
    when_letters_arrive(nodes);

    ck_assert_str_eq(party_seen_by(ann), "A*C");
    ck_assert_str_eq(party_seen_by(bob), "");
    nodes_destroy(nodes);
}
END_TEST

static void when_entering_the_crypt(struct wanderer *who) {
    when_doing(who, "[{'do': 'teleport', 'zone': 'crypt', 'pos': [1, 1]}]");
    const uint64_t host = actor_of(who)->host;
    if (!actor_of(who)->zone->is_elsewhere) return;
    when_departing(who);
    when_arriving(nodes, who, (uint32_t)host - 1);
}

START_TEST(a_party_enters_one_copy_at_once_or_after_its_leader_has_changed) {
    given_one_on_each_node();
    when_joining(ann, bob);
    when_joining(ann, cy);
    when_entering_the_crypt(bob);
    when_entering_the_crypt(ann);
    ck_assert(actor_of(ann)->zone->is_instance);
    ck_assert_ptr_eq(actor_of(bob)->zone, actor_of(ann)->zone);

    when_asking_about(ann, "party.promote", cy);
    when_letters_arrive(nodes);
    when_entering_the_crypt(cy);
    ck_assert_ptr_eq(actor_of(cy)->zone, actor_of(ann)->zone);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_party_on_one_node_sends_no_letters_as_it_plays) {
    given_one_on_each_node();
    struct wanderer *dee = given_a_wanderer(nodes, 0, "Dee");
    when_joining(ann, dee);
    const uint32_t before = nodes->at[0].letters;

    when_saying(ann, "{'op': 'chat', 'channel': 'party', 'text': 'hi'}");
    when_saying(ann, "{'op': 'chat', 'channel': 'whisper', 'name': 'Dee', 'text': 'hi'}");
    when_doing(ann, "[{'do': 'apply', 'effect': 'banner', 'group': 'party'}]");
    when_letters_arrive(nodes);

    ck_assert_int_eq(count_events(dee, "text", "hi"), 2);
    ck_assert_uint_eq(nodes->at[0].letters, before);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_reload_keeps_the_party_and_what_waits_for_a_member) {
    given_one_on_each_node();
    when_joining(ann, bob);
    when_joining(ann, cy);
    when_departing(cy);
    when_letters_arrive(nodes);
    when_saying(ann, "{'op': 'chat', 'channel': 'party', 'text': 'wait'}");

    world_destroy(realm_reload(realm_of(0), nodes->content, ""));
    when_arriving(nodes, cy, 1);
    when_asking_about(ann, "party.promote", bob);
    when_letters_arrive(nodes);

    ck_assert_str_eq(party_seen_by(ann), "AB*C");
    ck_assert_int_eq(count_events(cy, "text", "wait"), 1);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(of_two_changes_to_a_groups_effect_the_later_holds_everywhere) {
    given_one_on_each_node();
    when_doing(ann, "[{'do': 'apply', 'effect': 'omen', 'group': 'faction', 'stacks': 2}]");
    when_letters_arrive(nodes);
    when_doing(bob, "[{'do': 'apply', 'effect': 'omen', 'group': 'faction'}]");
    when_letters_arrive(nodes);
    ck_assert_int_eq(stacks_of(cy, "omen"), 3);

    when_doing(bob, "[{'do': 'apply', 'effect': 'omen', 'group': 'faction'}]");
    when_waiting(&ann->node->stage, 5);
    when_doing(ann, "[{'do': 'remove', 'effect': 'omen', 'group': 'faction'}]");
    when_letters_arrive(nodes);

    ck_assert_int_eq(stacks_of(ann, "omen") + stacks_of(bob, "omen") + stacks_of(cy, "omen"), 0);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_node_that_joins_learns_the_players_and_the_worlds_effects) {
    nodes = given_nodes(game, 2);
    ann = given_a_wanderer(nodes, 0, "Ann");
    cy = given_a_wanderer(nodes, 2, "Cy");
    when_doing(ann, "[{'do': 'apply', 'effect': 'banner', 'group': 'world'}]");
    when_all_wait(nodes, 20000);

    when_nodes_meet(nodes, 3);
    when_letters_arrive(nodes);
    when_joining(cy, ann);

    ck_assert_str_eq(party_seen_by(ann), "C*A");
    when_all_wait(nodes, 9999);
    ck_assert_int_eq(stacks_of(cy, "banner"), 1);
    when_all_wait(nodes, 1);
    ck_assert_int_eq(stacks_of(cy, "banner"), 0);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_schedule_changes_the_world_once_and_reaches_each_actor_once) {
    given_one_on_each_node();
    /* The second node has read the change before it hears of the schedule. */
    when_waiting(&ann->node->stage, 100000);
    realm_hear(realm_of(1),
               &(struct tiding){
                   TIDING_VARIABLES,
                   .readings = {&(struct variable_reading){variable("night"), .value = 1}, 1}});
    when_waiting(&bob->node->stage, 100000);
    when_waiting(&cy->node->stage, 100000);
    when_letters_arrive(nodes);

    for (uint32_t i = 0; i < NODE_COUNT; i++) {
        ck_assert_double_eq(variable_get(realm_of(i)->world, NULL, variable("night")), 1);
        ck_assert_int_eq(stacks_of(&nodes->wanderers[i], "omen"), 1);
        ck_assert_int_eq(count_events(&nodes->wanderers[i], "name", "dusk"), 1);
        ck_assert_double_eq(added_by(i, "heads"), 1);
        ck_assert_uint_eq(realm_of(i)->vault->pending.deeds.count, i ? 1 : 2);
    }
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_node_that_takes_a_schedule_over_keeps_its_rhythm) {
    given_one_on_each_node();
    when_waiting(&bob->node->stage, 90000); /* it started that much earlier */
    when_all_wait(nodes, 100000);
    ck_assert_int_eq(stacks_of(bob, "omen"), 1);
    realm_hear(realm_of(1), &(struct tiding){TIDING_NODE_WENT, 1});

    when_waiting(&bob->node->stage, 99999);
    ck_assert_int_eq(stacks_of(bob, "omen"), 1);
    when_waiting(&bob->node->stage, 1);
    ck_assert_int_eq(stacks_of(bob, "omen"), 2);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(a_variable_that_is_read_again_keeps_the_changes_that_are_unsaved) {
    given_one_on_each_node();
    struct records stored = {0};
    records_put(&stored, TABLE_VARIABLES,
                &(struct variable_record){0, "world", "", "heads", "100"});
    records_put(&stored, TABLE_VARIABLES, &(struct variable_record){0, "world", "", "night", "50"});
    when_doing(ann, "[{'do': 'set', 'variable': 'night', 'add': 9},"
                    " {'do': 'set', 'variable': 'night', 'to': 5},"
                    " {'do': 'set', 'variable': 'heads', 'add': 2},"
                    " {'do': 'set', 'variable': 'heads', 'add': -2},"
                    " {'do': 'set', 'variable': 'heads', 'add': 3}]");
    when_doing(ann, "[{'do': 'set', 'variable': 'heads', 'add': 4},"
                    " {'do': 'set', 'variable': 'night', 'add': 1}]");

    double *values = variables_of_world(realm_of(0)->vault, &stored);

    ck_assert_double_eq(values[variable("heads")->is.index], 107);
    ck_assert_double_eq(values[variable("night")->is.index], 6);
    ck_assert_uint_eq(realm_of(0)->vault->pending.deeds.count, 2);
    free(values);
    records_free(&stored);
    nodes_destroy(nodes);
}
END_TEST

START_TEST(tidings_that_are_malformed_or_of_other_content_change_nothing) {
    given_one_on_each_node();
    const uint64_t before = world_hash(realm_of(0)->world);
    json_t *letter = given_json(
        "{'tidings': [7, {}, {'kind': 'ballad'}, {'kind': 'profile', 'id': 5},"
        " {'kind': 'whisper', 'to': 5}, {'kind': 'effect', 'effect': 'curse', 'at': 9, 'borne': "
        "{}},"
        " {'kind': 'effect', 'effect': 'omen', 'faction': 'elves', 'at': 9, 'borne': {}},"
        " {'kind': 'effect', 'effect': 'omen', 'party': 77, 'at': 9, 'borne': {}},"
        " {'kind': 'schedule', 'hook': 'gone'}, {'kind': 'gone', 'from': -1},"
        " {'kind': 'variables', 'readings': [{'variable': 'tide', 'value': 3}, 4]}]}");

    mail_read(realm_of(0), 2, letter);

    ck_assert_uint_eq(world_hash(realm_of(0)->world), before);
    json_decref(letter);
    nodes_destroy(nodes);
}
END_TEST

static void play_one_move(struct random *random) {
    static const char *const ops[] = {"party.invite", "party.invite", "party.kick",
                                      "party.promote"};
    struct wanderer *who = &nodes->wanderers[random_below(random, nodes->wanderer_count)];
    struct wanderer *other = &nodes->wanderers[random_below(random, nodes->wanderer_count)];
    const uint32_t node = (uint32_t)random_below(random, NODE_COUNT);
    const uint64_t move = random_below(random, 24);
    struct error refusal;
    if (!who->node) {
        when_arriving(nodes, who, node);
    } else if (move < 8) {
        try_about(who, ops[move / 2], other, &refusal);
    } else if (move < 12) {
        try_about(who, "party.accept", other, &refusal);
    } else if (move == 12) {
        try_request(&who->node->stage, who->player, "{'op': 'party.leave'}", &refusal);
    } else if (move == 13) {
        when_departing(who);
    } else {
        for (uint64_t i = 14; i <= move; i++) nodes_deliver_one(nodes, node);
    }
    nodes_post(nodes);
}

/* Returns how many are in a party. */
static int check_agreement(uint64_t seed) {
    int seated = 0;
    for (struct wanderer *who = nodes->wanderers; who < nodes->wanderers + nodes->wanderer_count;
         who++) {
        char seen[2 * WANDERERS_MAX];
        snprintf(seen, sizeof seen, "%s", party_seen_by(who));
        seated += seen[0] != '\0';
        require_for_seed(seed,
                         !seen[0] || (strlen(seen) >= 3 && strchr(seen, '*') &&
                                      strchr(seen, who->player->name[0])),
                         "%s sees %s", who->player->name, seen);
        for (uint32_t i = 0; i < nodes->wanderer_count; i++) {
            const struct wanderer *other = &nodes->wanderers[i];
            require_for_seed(seed,
                             !strchr(seen, other->player->name[0]) ||
                                 strcmp(seen, party_seen_by(other)) == 0,
                             "%s sees %s, but %s sees %s", who->player->name, seen,
                             other->player->name, party_seen_by(other));
            require_for_seed(seed,
                             (foreigner_find(who->node->stage.realm.world, other->player->id) !=
                              NULL) == (other->node != who->node),
                             "the node of %s is wrong about %s", who->player->name,
                             other->player->name);
        }
    }
    return seated;
}

START_TEST(however_late_the_letters_the_members_come_to_agree) {
    struct random random = {SEED};
    given_one_on_each_node();
    given_a_wanderer(nodes, 0, "Dee");
    given_a_wanderer(nodes, 1, "Eve");
    given_a_wanderer(nodes, 2, "Fay");
    int seated = 0;
    for (int round = 0; round < 100; round++) {
        for (int move = 0; move < 100; move++) play_one_move(&random);
        for (uint32_t i = 0; i < nodes->wanderer_count; i++) {
            if (!nodes->wanderers[i].node) when_arriving(nodes, &nodes->wanderers[i], 0);
        }
        when_letters_arrive(nodes);
        when_all_wait(nodes, PARTY_NEWS_MS_MAX);
        seated += check_agreement(SEED);
    }
    ck_assert_int_gt(seated, 100);
    nodes_destroy(nodes);
}
END_TEST

Suite *abroad_suite(void) {
    return suite_of("abroad",
                    TESTS(a_whisper_waits_for_one_in_transit_and_follows_one_who_has_moved,
                          only_the_latest_messages_wait_for_one_in_transit,
                          two_guests_on_two_nodes_cannot_both_take_the_last_seat,
                          a_guest_who_accepts_two_hosts_at_once_leaves_the_second_with_no_party,
                          the_longest_member_follows_a_leader_and_not_the_one_who_led_before,
                          one_who_arrives_before_any_news_of_its_party_is_still_in_it,
                          one_who_never_arrives_is_given_up_after_a_minute,
                          a_kick_and_an_invitation_reach_one_who_is_in_transit,
                          a_party_enters_one_copy_at_once_or_after_its_leader_has_changed,
                          a_party_on_one_node_sends_no_letters_as_it_plays,
                          a_reload_keeps_the_party_and_what_waits_for_a_member,
                          of_two_changes_to_a_groups_effect_the_later_holds_everywhere,
                          a_node_that_joins_learns_the_players_and_the_worlds_effects,
                          a_schedule_changes_the_world_once_and_reaches_each_actor_once,
                          a_node_that_takes_a_schedule_over_keeps_its_rhythm,
                          a_variable_that_is_read_again_keeps_the_changes_that_are_unsaved,
                          tidings_that_are_malformed_or_of_other_content_change_nothing),
                    TESTS(however_late_the_letters_the_members_come_to_agree));
}
