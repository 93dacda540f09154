/* The stat formula, for every set of modifiers and many orders of arrival. */
#include "tests/unit/support/formula_game.h"

static const char game[] =
    "{'stats': {'armor': {'base': 'power * 2 + guard'}, 'guard': {'base': 'power / 4'},"
    "           'power': {'base': 100, 'max': 180}},"
    " 'pools': {'hp': {'max': 'power', 'vital': true}},"
    " 'effects': {'e0': {'modifiers': [{'stat': 'power', 'flat': 20}]},"
    "             'e1': {'modifiers': [{'stat': 'power', 'increased': 0.1}]},"
    "             'e2': {'modifiers': [{'stat': 'power', 'increased': 0.2}]},"
    "             'e3': {'modifiers': [{'stat': 'power', 'more': 0.2}]},"
    "             'e4': {'modifiers': [{'stat': 'power', 'more': -0.3}]},"
    "             'e5': {'modifiers': [{'stat': 'power', 'flat': -0.7}]}},"
    " 'zones': {'field': {'size': [10, 10]}}, 'actors': {'hero': {'playable': true}}}";

enum { EFFECTS = 6, TOGGLES = 1000 };

static void toggle(struct stage *stage, bool on[EFFECTS], size_t effect) {
    on[effect] = !on[effect];
    char *actions =
        memory_format("[{'do': '%s', 'effect': 'e%zu'}]", on[effect] ? "apply" : "remove", effect);
    when_running(stage, stage->players.at[0], actions);
    realm_settle(&stage->realm);
    free(actions);
}

/* In hundredths, by whole-number arithmetic, so that it shares no rounding error with the game. */
static int64_t power_by_the_rule(const bool on[EFFECTS]) {
    const int64_t tenths = 1000 + (on[0] ? 200 : 0) - (on[5] ? 7 : 0);
    const int64_t exact =
        tenths * (10 + on[1] + (on[2] ? 2 : 0)) * (on[3] ? 12 : 10) * (on[4] ? 7 : 10);
    return exact > 1800000 ? 18000 : (exact + 50) / 100;
}

static void require_hundredths(struct stage *stage, const char *formula, int64_t hundredths) {
    const double value = value_of(stage, formula);
    require(value == (double)hundredths / 100, "%s is %.17g, not %g", formula, value,
            (double)hundredths / 100);
}

START_TEST(the_buckets_make_131_04) {
    struct stage *stage = given_a_stage(game);
    given_a_player(stage, "ash");
    bool on[EFFECTS] = {0};
    for (size_t effect = 0; effect < 5; effect++) toggle(stage, on, effect);
    require_hundredths(stage, "power", 13104);
    require_hundredths(stage, "base.power", 10000);
    require_hundredths(stage, "guard", 3276);
    require_hundredths(stage, "armor", 29484);
    stage_destroy(stage);
}
END_TEST

START_TEST(stats_depend_on_the_modifiers_that_are_there_and_never_on_their_history) {
    struct stage *stage = given_a_stage(game);
    given_a_player(stage, "ash");
    struct random random = {SEED};
    bool on[EFFECTS] = {0};
    for (int i = 0; i < TOGGLES; i++) {
        toggle(stage, on, random_below(&random, EFFECTS));
        const int64_t power = power_by_the_rule(on);
        const int64_t guard = (power + 2) / 4;
        require_hundredths(stage, "power", power);
        require_hundredths(stage, "guard", guard);
        require_hundredths(stage, "armor", power * 2 + guard);
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(a_pool_falls_with_its_maximum_and_never_rises_with_it) {
    struct stage *stage = given_a_stage(game);
    given_a_player(stage, "ash");
    struct random random = {SEED};
    bool on[EFFECTS] = {0};
    int64_t lowest = 10000;
    for (int i = 0; i < TOGGLES; i++) {
        toggle(stage, on, random_below(&random, EFFECTS));
        const int64_t max = power_by_the_rule(on);
        if (max < lowest) lowest = max;
        require_hundredths(stage, "max.hp", max);
        require_hundredths(stage, "hp", lowest);
        if (random_below(&random, 8)) continue;
        when_running(stage, stage->players.at[0], "[{'do': 'heal', 'amount': 999}]");
        lowest = max;
    }
    stage_destroy(stage);
}
END_TEST

Suite *stats_suite(void) {
    return suite_of("stats", TESTS(the_buckets_make_131_04),
                    TESTS(stats_depend_on_the_modifiers_that_are_there_and_never_on_their_history,
                          a_pool_falls_with_its_maximum_and_never_rises_with_it));
}
