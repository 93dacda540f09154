/* What drops, and who may take it. Chances are worked out from the rules. A count of n draws at
 * chance p must lie within 4.5 standard deviations, sqrt(n p (1 - p)), of n p. A fair draw misses
 * that bound about once in 150,000 times. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "game/items/instances.h"
#include "game/space/things.h"
#include "tests/unit/support/fixtures.h"

enum { DROPS = 10000, BATCH = 500, RARITIES = 5, DONE = -1 };

static const char rolling_game[] =
    "{'game': {'bag': {'slots': 500}},"
    " 'stats': {'luck': {}},"
    " 'effects': {'lucky': {'modifiers': [{'stat': 'luck', 'flat': 100}]}},"
    " 'rarities': {"
    "  'common': {'weight': 1},"
    "  'magic': {'weight': '0.5 * (1 + luck / 100)', 'affixes': 2, 'prefixes': 1, 'suffixes': 1},"
    "  'rare': {'weight': '0.15 * (1 + luck / 100)', 'affixes': 'random_int(3, 5)'},"
    "  'epic': {'weight': '0.01 * (1 + luck / 100)', 'affixes': 6},"
    "  'legendary': {'weight': '0.005 * (1 + luck / 100) * (1 + (item_level() >= 60))',"
    "                'affixes': '6 + 2'}},"
    " 'affixes': {"
    "  'p1': {'categories': ['blade'], 'group': 'edge', 'tiers': ["
    "   {'range': [1, 4], 'weight': 3}, {'range': [5, 9], 'min_level': 20},"
    "   {'range': [10, 15], 'min_level': 21}]},"
    "  'p2': {'extends': 'p1'},"
    "  'p3': {'categories': ['blade'], 'decimals': 1, 'tiers': [{'range': [-0.5, 0.5]}]},"
    "  'p4': {'extends': 'p3'}, 'p5': {'extends': 'p3'},"
    "  's1': {'extends': 'p1', 'kind': 'suffix'},"
    "  's2': {'extends': 'p3', 'kind': 'suffix'},"
    "  's3': {'extends': 's2'}, 's4': {'extends': 's2'}, 's5': {'extends': 's2'},"
    "  'woven': {'categories': ['cloth'], 'tiers': ["
    "   {'range': [1, 4], 'weight': 3}, {'range': [5, 5], 'min_level': 20}]}},"
    " 'items': {'sword': {'affix_categories': ['blade']}, 'robe': {'affix_categories': ['cloth']},"
    "  'crown': {}, 'sun': {'base': 'crown', 'rarity': 'epic', 'weight': 3},"
    "  'moon': {'base': 'crown', 'rarity': 'epic'}},"
    " 'loot': {'swords': {'picks': 500, 'entries': [{'item': 'sword'}]},"
    "  'robes': {'picks': 500, 'entries': [{'item': 'robe', 'rarity': 'magic'}]},"
    "  'crowns': {'picks': 500, 'entries': [{'item': 'crown', 'rarity': 'epic'}]}},"
    " 'actors': {'hero': {'playable': true}}, 'zones': {'map': {'size': [9, 9]}}}";

static void require_share(const char *what, int64_t count, int64_t draws, double chance) {
    const double mean = (double)draws * chance;
    const double bound = 4.5 * sqrt(mean * (1 - chance));
    require(fabs((double)count - mean) <= bound, "%s: %" PRId64 " of %" PRId64 ", not %.1f +- %.1f",
            what, count, draws, mean, bound);
}

static struct stage *given_a_finder(const char *game, uint64_t seed) {
    struct stage *stage = memory_new(1, sizeof *stage);
    struct error error;
    require(stage_open(stage, given_content(game), seed, &error), "%s", error.message);
    given_a_player(stage, "ash");
    return stage;
}

struct tally {
    int64_t rarities[RARITIES], values[6], suns;
};

static void require_affix_in_its_tier(const struct rolled_affix *affix, int64_t level) {
    const char *id = affix->def->is.id;
    require(affix->tier >= 1 && affix->tier <= affix->def->tiers.count, "%s has no such tier", id);
    const struct tier_def *tier = &affix->def->tiers.at[affix->tier - 1];
    const double steps = affix->value * pow(10, (double)affix->def->decimals);
    require(tier->level <= level, "%s has a tier above its item's level", id);
    require(affix->value >= tier->range.at.x && affix->value <= tier->range.at.y &&
                fabs(steps - round(steps)) < 1e-9,
            "%s has the value %.17g", id, affix->value);
}

/* The legendary asks for 8 affixes, and there are places for 6. */
static void note_sword(const struct item *item, struct tally *tally) {
    static const uint32_t least[RARITIES] = {0, 2, 3, 6, 6};
    static const uint32_t most[RARITIES] = {0, 2, 5, 6, 6};
    static const uint32_t of_a_kind[RARITIES] = {0, 1, 3, 3, 3};
    static const char *const names[RARITIES] = {"common", "magic", "rare", "epic", "legendary"};
    const struct item_roll *roll = item->roll;
    uint32_t rarity = 0;
    while (rarity < RARITIES - 1 && !text_equal(names[rarity], roll->rarity->is.id)) rarity++;
    tally->rarities[rarity]++;
    require(roll->count >= least[rarity] && roll->count <= most[rarity], "a %s has %u affixes",
            names[rarity], roll->count);
    uint32_t prefixes = 0;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < roll->count; i++) {
        const char *id = roll->affixes[i].def->is.id;
        require(!text_equal(id, "woven"), "a sword has an affix for cloth");
        require_affix_in_its_tier(&roll->affixes[i], roll->level);
        prefixes += id[0] == 'p';
        edges += text_equal(id, "p1") || text_equal(id, "p2") || text_equal(id, "s1");
        for (uint32_t before = 0; before < i; before++)
            require(roll->affixes[before].def != roll->affixes[i].def, "%s is there twice", id);
    }
    require(edges <= 1, "the group 'edge' is there %u times", edges);
    require(prefixes <= of_a_kind[rarity] && roll->count - prefixes <= of_a_kind[rarity],
            "a %s has %u prefixes among %u affixes", names[rarity], prefixes, roll->count);
}

static void note_robe(const struct item *item, struct tally *tally) {
    require(item->roll->count == 1, "a robe has %u affixes", item->roll->count);
    require_affix_in_its_tier(item->roll->affixes, item->roll->level);
    tally->values[(int)item->roll->affixes->value]++;
}

static void note_crown(const struct item *item, struct tally *tally) {
    require(item->def->base, "an epic crown is no unique");
    tally->suns += text_equal(item->def->is.id, "sun");
}

static struct tally when_dropping(struct stage *stage, const char *table, int level,
                                  void (*note)(const struct item *, struct tally *)) {
    struct player *player = stage->players.at[0];
    struct actor *actor = player->character->actor;
    struct world *world = stage->realm.world;
    char *loot = memory_format("[{'do': 'loot', 'table': '%s', 'level': %d}]", table, level);
    struct tally tally = {0};
    for (int batch = 0; batch < DROPS / BATCH; batch++) {
        when_running(stage, player, loot);
        require(actor->items.count == BATCH, "%u items dropped", actor->items.count);
        while (actor->items.count) {
            struct item *item = &actor->items.at[actor->items.count - 1];
            require(item->roll && item->roll->level == level, "an item is not of the loot's level");
            note(item, &tally);
            item_set_count(world, actor, item, 0);
        }
        realm_settle(&stage->realm);
    }
    free(loot);
    return tally;
}

static void require_rarities(const struct tally *tally, const double chances[RARITIES]) {
    for (int i = 0; i < RARITIES; i++)
        require_share("a rarity", tally->rarities[i], DROPS, chances[i]);
}

START_TEST(rarities_follow_their_weights_and_affixes_their_rules) {
    struct stage *stage = given_a_finder(rolling_game, SEED);
    const struct tally tally = when_dropping(stage, "swords", 20, note_sword);
    require_rarities(&tally, (double[]){0.6006, 0.3003, 0.0901, 0.0060, 0.0030});
    stage_destroy(stage);
}
END_TEST

START_TEST(magic_find_and_the_level_change_the_weights) {
    struct stage *stage = given_a_finder(rolling_game, SEED);
    when_running(stage, stage->players.at[0], "[{'do': 'apply', 'effect': 'lucky'}]");
    const struct tally tally = when_dropping(stage, "swords", 60, note_sword);
    require_rarities(&tally, (double[]){1 / 2.34, 1 / 2.34, 0.3 / 2.34, 0.02 / 2.34, 0.02 / 2.34});
    stage_destroy(stage);
}
END_TEST

START_TEST(tiers_follow_their_weights_and_each_value_of_a_tier_is_as_likely) {
    struct stage *stage = given_a_finder(rolling_game, SEED);
    const struct tally tally = when_dropping(stage, "robes", 20, note_robe);
    for (int value = 1; value <= 4; value++)
        require_share("a value of tier 1", tally.values[value], DROPS, 3.0 / 4 / 4);
    require_share("tier 2", tally.values[5], DROPS, 1.0 / 4);
    stage_destroy(stage);
}
END_TEST

START_TEST(uniques_of_one_base_follow_their_weights) {
    struct stage *stage = given_a_finder(rolling_game, SEED);
    require_share("sun", when_dropping(stage, "crowns", 1, note_crown).suns, DROPS, 3.0 / 4);
    stage_destroy(stage);
}
END_TEST

/* Diablo II's treasure classes, with the chances that silospen/DropCalc's tests give. Coins stand
 * for the drops, so that one run can count many. */
static const char treasure_game[] =
    "{'currencies': {'ring': {}, 'other': {}, 'gold': {}, 'lucky_kills': {}},"
    " 'loot': {"
    "  'alone': {'nothing': 100, 'entries': [{'table': 'good', 'weight': 2},"
    "                                        {'currency': 'other', 'weight': 58}]},"
    "  'partied': {'extends': 'alone', 'nothing': 19},"
    "  'good': {'entries': [{'table': 'jewelry', 'weight': 5}, {'currency': 'other', 'weight': "
    "5}]},"
    "  'jewelry': {'entries': [{'currency': 'ring', 'weight': 8},"
    "                          {'currency': 'other', 'weight': 12}]},"
    "  'radament': {'picks': 5, 'nothing': 56, 'entries': [{'currency': 'gold', 'weight': 11}]},"
    "  'count_gold': {'entries': ["
    "   {'currency': 'lucky_kills', 'always': true,"
    "    'when': 'currency(`gold`) > currency(`other`)'},"
    "   {'currency': 'other', 'always': true, 'count': 'currency(`gold`) - currency(`other`)'}]},"
    "  'one_radament': {'entries': [{'table': 'radament', 'always': true},"
    "                               {'table': 'count_gold', 'always': true}]},"
    "  'many_alone': {'picks': 5000, 'entries': [{'table': 'alone'}]},"
    "  'many_partied': {'picks': 5000, 'entries': [{'table': 'partied'}]},"
    "  'many_radaments': {'picks': 1000, 'entries': [{'table': 'one_radament'}]}},"
    " 'actors': {'hero': {'playable': true}}, 'zones': {'map': {'size': [9, 9]}}}";

static int64_t coins_from(const char *table, int runs, const char *currency, uint64_t seed) {
    struct stage *stage = given_a_finder(treasure_game, seed);
    struct player *player = stage->players.at[0];
    char *loot = memory_format("[{'do': 'loot', 'table': '%s'}]", table);
    for (int i = 0; i < runs; i++) {
        when_running(stage, player, loot);
        /* The ledger is not under test, and writing it would take most of the time. */
        stage->realm.world->ledger.count = 0;
    }
    const struct definition *def = content_find(stage->content, KIND_CURRENCY, currency);
    const int64_t coins = player->character->actor->wallet[def->index];
    free(loot);
    stage_destroy(stage);
    return coins;
}

/* 400,000 kills put the bound at 14% of the expected 1,000 rings, and at 10% of the 2,025. */
START_TEST(a_ring_drops_once_in_400_kills_and_twice_in_395_for_a_party) {
    require_share("alone", coins_from("many_alone", 80, "ring", SEED), 400000, 1.0 / 400);
    require_share("partied", coins_from("many_partied", 80, "ring", SEED), 400000, 2.0 / 395);
}
END_TEST

/* 20,000 kills put the bound at 1.6 points of the 59.2%. Four picks or six would give 51% or 66%.
 */
START_TEST(five_picks_drop_gold_at_least_once_as_often_as_published) {
    require_share("gold", coins_from("many_radaments", 20, "lucky_kills", SEED), 20000,
                  799393331.0 / 1350125107);
}
END_TEST

static const char ground_game[] =
    " 'pools': {'hp': {'max': 2, 'vital': true}}, 'damage_types': {'blunt': {}},"
    " 'abilities': {'hit': {'target': 'any',"
    "                       'actions': [{'do': 'damage', 'type': 'blunt', 'amount': 1}]}},"
    " 'slots': {'hand': {}}, 'affixes': {'keen': {'tiers': [{'range': [1, 9]}]}},"
    " 'items': {'wand': {'slot': 'hand', 'affixes': ['keen'],"
    "                    'on_use': [{'do': 'heal', 'amount': 1}]}},"
    " 'loot': {'wand': {'entries': [{'item': 'wand'}]},"
    "          'heap': {'entries': [{'item': 'wand', 'count': 1003}]}},"
    " 'actors': {'hero': {'playable': true, 'abilities': ['hit']}, 'rat': {'loot': 'wand'}},"
    " 'zones': {'map': {'size': [9, 9], 'spawns': {'rat': {'actor': 'rat', 'pos': [2, 1]}}}}}";

static struct stage *given_three_players(const char *sharing) {
    char *game = memory_format(
        "{'game': {'loot': {'sharing': '%s'}, 'stash': {}, 'start': {'pos': [1, 1]}}, %s", sharing,
        ground_game);
    struct stage *stage = given_a_finder(game, 1);
    free(game);
    given_a_player(stage, "birch");
    given_a_player(stage, "cedar");
    return stage;
}

/* `request` is an op and its arguments, up to the key that takes the id. */
static void require_answer(struct stage *stage, int player, const char *request, uint64_t id,
                           int code) {
    char digits[NUMBER_TEXT_BYTES];
    char *text = memory_format("{'op': %s: '%s'}", request, format_id(digits, id));
    struct error error;
    const bool done = try_request(stage, stage->players.at[player], text, &error);
    require((done ? DONE : (int)error.code) == code, "%s: %s", text, done ? "done" : error.message);
    free(text);
}

static void when_two_kill_the_rat(struct stage *stage) {
    struct error error;
    const actor_id rat = stage_find_actor(stage, "rat", &error)->id;
    for (int player = 0; player < 2; player++)
        require_answer(stage, player, "'cast', 'ability': 'hit', 'target'", rat, DONE);
}

static uint64_t the_only_drop(const struct stage *stage) {
    uint32_t cursor = 0;
    ck_assert_uint_eq(stage->realm.world->things.count, 1);
    return ((const struct thing *)id_map_next(&stage->realm.world->things, &cursor))->id;
}

static const struct item_list *items_of(const struct stage *stage, int player) {
    return &stage->players.at[player]->character->actor->items;
}

START_TEST(a_shared_kill_drops_once_and_a_bystander_may_take_it) {
    struct stage *stage = given_three_players("shared");
    when_two_kill_the_rat(stage);
    const uint64_t drop = the_only_drop(stage);
    require_answer(stage, 2, "'item.pick_up', 'drop'", drop, DONE);
    require_answer(stage, 1, "'item.pick_up', 'drop'", drop, ERROR_NOT_FOUND);
    ck_assert_uint_eq(items_of(stage, 2)->count, 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(loot_for_the_bag_goes_to_each_who_struck) {
    struct stage *stage = given_three_players("bag");
    when_two_kill_the_rat(stage);
    for (int player = 0; player < 3; player++)
        ck_assert_uint_eq(items_of(stage, player)->count, player < 2);
    ck_assert_uint_eq(stage->realm.world->things.count, 0);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_personal_drop_is_closed_to_one_who_knows_its_id) {
    static const char *const requests[] = {"'describe', 'item'", "'preview', 'item'",
                                           "'item.pick_up', 'drop'"};
    struct stage *stage = given_three_players("personal");
    when_running(stage, stage->players.at[0],
                 "[{'do': 'loot', 'table': 'wand', 'to': 'personal'}]");
    const uint64_t drop = the_only_drop(stage);
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        require_answer(stage, 1, requests[i], drop, ERROR_NOT_FOUND);
        require_answer(stage, 0, requests[i], drop, DONE);
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(an_item_leaves_only_its_owners_bag_and_keeps_its_id_on_the_ground) {
    static const char *const requests[] = {"'item.drop', 'item'", "'item.destroy', 'item'",
                                           "'item.use', 'item'", "'equip', 'item'"};
    struct stage *stage = given_three_players("personal");
    when_running(stage, stage->players.at[0], "[{'do': 'give', 'item': 'wand'}]");
    const uint64_t wand = items_of(stage, 0)->at->id;
    require_answer(stage, 1, "'item.move', 'to': 'stash', 'item'", wand, ERROR_NOT_FOUND);
    require_answer(stage, 0, "'item.move', 'to': 'stash', 'item'", wand, DONE);
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        require_answer(stage, 1, requests[i], wand, ERROR_NOT_FOUND);
        require_answer(stage, 0, requests[i], wand, ERROR_WRONG_STATE);
    }
    require_answer(stage, 0, "'item.move', 'to': 'bag', 'item'", wand, DONE);
    require_answer(stage, 0, "'item.drop', 'item'", wand, DONE);
    require_answer(stage, 0, "'item.drop', 'item'", wand, ERROR_NOT_FOUND);
    require_answer(stage, 1, "'item.pick_up', 'drop'", the_only_drop(stage), DONE);
    require_answer(stage, 1, "'equip', 'item'", wand, DONE);
    require_answer(stage, 1, "'item.drop', 'item'", wand, ERROR_WRONG_STATE);
    stage_destroy(stage);
}
END_TEST

START_TEST(past_1000_drops_loot_goes_to_the_bag) {
    struct stage *stage = given_three_players("personal");
    when_running(stage, stage->players.at[0],
                 "[{'do': 'loot', 'table': 'heap', 'to': 'personal'}]");
    ck_assert_uint_eq(stage->realm.world->things.count, 1000);
    ck_assert_uint_eq(items_of(stage, 0)->count, 3);
    const uint64_t wand = items_of(stage, 0)->at->id;
    require_answer(stage, 0, "'item.drop', 'item'", wand, ERROR_LIMIT_REACHED);
    when_waiting(stage, 120000);
    require_answer(stage, 0, "'item.drop', 'item'", wand, DONE);
    stage_destroy(stage);
}
END_TEST

START_TEST(an_item_cannot_list_two_affixes_of_one_group) {
    struct problems problems = {0};
    ck_assert_ptr_null(
        try_to_load("{'items': {'axe': {'affixes': ['keen', 'sharp']}},"
                    " 'affixes': {'keen': {'tiers': [{'range': [1, 1]}]},"
                    "             'sharp': {'extends': 'keen', 'group': 'keen'}},"
                    " 'actors': {'hero': {'playable': true}}, 'zones': {'map': {'size': [9, 9]}}}",
                    &problems));
    ck_assert_uint_eq(problems.errors, 1);
    ck_assert_str_eq(problems.list.at->message, "'keen' and 'sharp' are of one group");
    problems_free(&problems);
}
END_TEST

Suite *drops_suite(void) {
    return suite_of("drops",
                    TESTS(a_shared_kill_drops_once_and_a_bystander_may_take_it,
                          loot_for_the_bag_goes_to_each_who_struck,
                          a_personal_drop_is_closed_to_one_who_knows_its_id,
                          an_item_leaves_only_its_owners_bag_and_keeps_its_id_on_the_ground,
                          past_1000_drops_loot_goes_to_the_bag,
                          an_item_cannot_list_two_affixes_of_one_group),
                    TESTS(rarities_follow_their_weights_and_affixes_their_rules,
                          magic_find_and_the_level_change_the_weights,
                          tiers_follow_their_weights_and_each_value_of_a_tier_is_as_likely,
                          uniques_of_one_base_follow_their_weights,
                          a_ring_drops_once_in_400_kills_and_twice_in_395_for_a_party,
                          five_picks_drop_gold_at_least_once_as_often_as_published));
}
