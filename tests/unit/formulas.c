#include <math.h>

#include "tests/unit/support/formula_game.h"

enum { DRAWS = 3600 };

struct example {
    const char *formula;
    double value;
};

static void require_values(const struct example *examples) {
    struct stage *stage = given_the_formula_game();
    for (; examples->formula; examples++) {
        const double value = value_of(stage, examples->formula);
        require(value == examples->value && !signbit(value) == !signbit(examples->value),
                "%s is %.17g, not %.17g", examples->formula, value, examples->value);
    }
    stage_destroy(stage);
}
#define EXAMPLES(...) ((const struct example[]){__VA_ARGS__, {0}})

START_TEST(each_operator_binds_tighter_than_the_one_before) {
    require_values(EXAMPLES({"1 or 1 and 0", 1}, {"not 0 and 0", 0}, {"not 1 == 2", 1},
                            {"3 == 1 + 2", 1}, {"2 + 3 * 4", 14}, {"1 + 7 % 4", 4},
                            {"2 * 3 ^ 2", 18}, {"-2 ^ 2", -4}, {"(2 + 3) * 4", 20}));
}
END_TEST

START_TEST(only_a_power_groups_to_the_right) {
    require_values(EXAMPLES({"10 - 4 - 3", 3}, {"24 / 4 / 2", 3}, {"2 * 7 % 4", 2},
                            {"2 ^ 3 ^ 2", 512}, {"2 ^ -1", 0.5}));
}
END_TEST

START_TEST(numbers_and_spaces_may_be_written_freely) {
    require_values(EXAMPLES({".5", 0.5}, {"1e3", 1000}, {"25e-2", 0.25}, {"010", 10}, {"+3", 3},
                            {"1--1", 2}, {" 1\n+\t2 ", 3}, {"not(0)", 1}, {"max (1,2)", 2}));
}
END_TEST

START_TEST(a_remainder_takes_the_sign_of_its_divisor) {
    require_values(
        EXAMPLES({"7 % 3", 1}, {"-7 % 3", 2}, {"7 % -3", -2}, {"5.5 % 2", 1.5}, {"0.3 % 0.1", 0}));
}
END_TEST

START_TEST(only_the_part_that_is_not_finite_counts_as_0) {
    require_values(EXAMPLES({"5 + 1 / 0", 5}, {"5 + 1 % 0", 5}, {"5 + sqrt(-1)", 5},
                            {"5 + log(0)", 5}, {"5 + 10 ^ 400", 5}, {"5 + dice(1001, 6)", 5}));
}
END_TEST

START_TEST(no_result_is_a_negative_zero) {
    require_values(EXAMPLES({"-0", 0}, {"0 * -1", 0}, {"ceil(-0.5)", 0}, {"round(-0.2)", 0}));
}
END_TEST

START_TEST(names_and_questions_read_the_actor) {
    require_values(EXAMPLES({"str", 15}, {"base.str", 10}, {"target.base.str", 10}, {"hp", 100},
                            {"source.max.hp", 100}, {"level", 1}, {"count('herb')", 3},
                            {"count(\"herb\")", 3}, {"currency('gold')", 7}, {"tag('cc')", 1}));
}
END_TEST

START_TEST(a_function_has_arguments_of_its_own) {
    require_values(EXAMPLES({"less(5, 2)", 3}, {"less(less(9, 1), less(5, 2))", 5},
                            {"flip(2, 5)", 32}, {"shadow(1)", 16}));
}
END_TEST

START_TEST(a_table_steps_or_interpolates_between_its_ends) {
    require_values(EXAMPLES({"table('steps', 0)", 5}, {"table('steps', 2.9)", 7},
                            {"table('steps', 3 - 1e-12)", 11}, {"table('steps', 99)", 11},
                            {"table('ramp', -1)", 0}, {"table('ramp', 2.5)", 25},
                            {"table('ramp', 15)", 75}, {"table('ramp', 21)", 50}));
}
END_TEST

START_TEST(a_branch_that_is_not_taken_draws_nothing) {
    struct stage *stage = given_the_formula_game();
    const uint64_t before = world_hash(stage->realm.world);
    value_of(stage, "if(1, 2, 1d6) + if(0, 1d6, 2) + (0 and 1d6) + (1 or 1d6)");
    ck_assert_uint_eq(world_hash(stage->realm.world), before);
    value_of(stage, "1 and 1d6");
    ck_assert_uint_ne(world_hash(stage->realm.world), before);
    stage_destroy(stage);
}
END_TEST

/* `odds` are the chances of 0, 1, 2... in 36ths. Each tally may be 5 standard deviations off. */
static void require_odds(struct stage *stage, const char *formula, const int odds[8]) {
    int tally[8] = {0};
    for (int i = 0; i < DRAWS; i++) {
        const double value = value_of(stage, formula);
        require(value >= 0 && value < 8 && value == floor(value), "%s gave %g", formula, value);
        tally[(int)value]++;
    }
    for (int i = 0; i < 8; i++) {
        const double p = odds[i] / 36.0;
        require(fabs(tally[i] - DRAWS * p) <= 5 * sqrt(DRAWS * p * (1 - p)),
                "%s gave %d in %d draws of %d", formula, i, tally[i], DRAWS);
    }
}

START_TEST(draws_follow_their_odds) {
    struct stage *stage = given_the_formula_game();
    require_odds(stage, "2d3", (const int[8]){0, 0, 4, 8, 12, 8, 4});
    require_odds(stage, "random_int(2, 5)", (const int[8]){0, 0, 9, 9, 9, 9});
    require_odds(stage, "floor(random(1, 4))", (const int[8]){0, 12, 12, 12});
    require_odds(stage, "chance(0.25)", (const int[8]){27, 9});
    stage_destroy(stage);
}
END_TEST

Suite *formulas_suite(void) {
    return suite_of(
        "formulas",
        TESTS(each_operator_binds_tighter_than_the_one_before, only_a_power_groups_to_the_right,
              numbers_and_spaces_may_be_written_freely, a_remainder_takes_the_sign_of_its_divisor,
              only_the_part_that_is_not_finite_counts_as_0, no_result_is_a_negative_zero,
              names_and_questions_read_the_actor, a_function_has_arguments_of_its_own,
              a_table_steps_or_interpolates_between_its_ends,
              a_branch_that_is_not_taken_draws_nothing, draws_follow_their_odds),
        NULL);
}
