#include <math.h>

#include "tests/unit/support/formula_game.h"

enum { JUMBLES = 5000 };

static void require_refused(struct stage *stage, const char *formula, const char *cause) {
    struct error error;
    double value = 0;
    require(!try_formula(stage, formula, &value, &error), "%.80s was accepted", formula);
    require(error.code == ERROR_BAD_REQUEST && strstr(error.message, cause),
            "%.80s: expected \"%s\" in \"%s\"", formula, cause, error.message);
}

START_TEST(a_mistake_is_refused_with_its_cause) {
    static const char *const mistakes[][2] = {
        {"", "ends where a number or a name should be"},
        {"1 +", "ends where a number or a name should be"},
        {"(1", "ends where ')' should be"},
        {"1 2", "expected an operator"},
        {"2str", "expected an operator"},
        {"max(1 2)", "expected ',' or ')'"},
        {"1 && 2", "write 'and'"},
        {"str = 2", "write '=='"},
        {"1 < str < 3", "do not chain"},
        {"1e999", "too large"},
        {"1001d6", "up to 1000 dice"},
        {"2d0", "dice are written like"},
        {"count('herb)", "never closed"},
        {"strr", "unknown name 'strr'; did you mean 'str'?"},
        {"flor(1)", "did you mean 'floor'?"},
        {"count('herbs')", "did you mean 'herb'?"},
        {"targt.str", "did you mean 'target'?"},
        {"base.hp", "unknown stat 'hp'"},
        {"max.str", "unknown pool 'str'"},
        {"gold", "currency('gold')"},
        {"dead", "needs brackets"},
        {"abs(1, 2)", "takes 1 argument, not 2"},
        {"less(1)", "takes 2 arguments, not 1"},
        {"if(1, 2)", "takes 3 arguments, not 2"},
        {"abs('herb')", "takes numbers"},
        {"count(1)", "one id in quotes"},
        {"table('steps')", "table('id', key)"},
        {"target.abs(1)", "not about an actor"},
        {"amount", "known only in damage"},
        {"stacks", "only in an effect"},
        {"if(1, 2, nothing)", "unknown name 'nothing'"},
    };
    struct stage *stage = given_the_formula_game();
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        require_refused(stage, mistakes[i][0], mistakes[i][1]);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_formula_that_would_exhaust_the_stack_is_refused) {
    static const struct {
        const char *piece;
        int times;
        const char *cause;
    } towers[] = {{"(", 300, "nested"},        {"-", 300, "nested"},  {"not ", 300, "nested"},
                  {"abs(", 300, "nested"},     {"2^", 300, "nested"}, {"1+", 300, "steps deep"},
                  {"1+", 100000, "bytes long"}};
    struct stage *stage = given_the_formula_game();
    for (size_t i = 0; i < COUNT_OF(towers); i++) {
        struct buffer formula = {0};
        for (int n = 0; n < towers[i].times; n++) buffer_add_text(&formula, towers[i].piece);
        buffer_add_char(&formula, '1');
        require_refused(stage, buffer_text(&formula), towers[i].cause);
        buffer_free(&formula);
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(a_jumble_of_words_is_refused_or_has_a_finite_value) {
    static const char *const words[] = {"0",          "1",       "2.5",
                                        "1e308",      "2d6",     "str",
                                        "hp",         "+",       "-",
                                        "-",          "*",       "/",
                                        "%",          "^",       "<",
                                        "==",         " and ",   "not ",
                                        "(",          ")",       ")",
                                        ",",          "'",       "é",
                                        "'herb'",     "if(",     "round(",
                                        "max.",       "target.", "dice(",
                                        "less(",      "count(",  "table('ramp',",
                                        "random_int("};
    struct stage *stage = given_the_formula_game();
    struct random random = {SEED};
    int accepted = 0;
    for (int i = 0; i < JUMBLES; i++) {
        struct buffer formula = {0};
        for (uint64_t left = 1 + random_below(&random, 7); left; left--)
            buffer_add_text(&formula, words[random_below(&random, COUNT_OF(words))]);
        struct error error = {0};
        double value = NAN;
        const bool ok = try_formula(stage, buffer_text(&formula), &value, &error);
        require_for_seed(SEED, ok ? isfinite(value) : *error.message, "%s", buffer_text(&formula));
        accepted += ok;
        buffer_free(&formula);
    }
    ck_assert_int_gt(accepted, JUMBLES / 50);
    stage_destroy(stage);
}
END_TEST

Suite *formula_errors_suite(void) {
    return suite_of("formula_errors",
                    TESTS(a_mistake_is_refused_with_its_cause,
                          a_formula_that_would_exhaust_the_stack_is_refused),
                    TESTS(a_jumble_of_words_is_refused_or_has_a_finite_value));
}
