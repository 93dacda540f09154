/* Each game here has one mistake, on its second line. */
#include "base/text.h"
#include "tests/unit/support/fixtures.h"

struct mistake {
    const char *game, *path, *cause;
};
#define MISTAKES(...) ((const struct mistake[]){__VA_ARGS__, {0}})

static void require_reported(const struct mistake *mistake) {
    struct problems problems = {0};
    require(!try_to_load(mistake->game, &problems), "%s loads", mistake->game);
    require(problems.errors == 1, "%s has %u errors", mistake->game, problems.errors);
    EACH (problem, &problems.list) {
        if (problem->is_warning) continue;
        struct buffer text = {0};
        problem_describe(&text, problem);
        require(text_equal(problem->file, "game.json") && problem->line == 2 &&
                    text_equal(problem->path ? problem->path : "", mistake->path) &&
                    strstr(problem->message, mistake->cause),
                "expected line 2, %s and \"%s\" in: %s", mistake->path, mistake->cause,
                buffer_text(&text));
        buffer_free(&text);
    }
    problems_free(&problems);
}

static void require_each_reported(const struct mistake *mistakes) {
    for (; mistakes->game; mistakes++) require_reported(mistakes);
}

START_TEST(broken_json_is_placed) {
    require_each_reported(
        MISTAKES({"{'items': {}\n 'stats': {}}", "", "not valid JSON"},
                 {"{'items': {}\n /* }", "", "never closed"},
                 {"{'items': {'a': {},\n 'a': {}}}", "items.a", "also on line 1"}));
}
END_TEST

START_TEST(an_unknown_name_comes_with_the_nearest_valid_one) {
    require_each_reported(MISTAKES(
        {"{\n 'itmes': {}}", "itmes", "'items'"},
        {"{'items': {'a': {\n 'stak': 2}}}", "items.a.stak", "'stack'"},
        {"{'items': {'herb': {}, 'a': {\n 'extends': 'hreb'}}}", "items.a.extends", "'herb'"},
        {"{'items': {'a': {'on_use': [\n {'do': 'heel'}]}}}", "items.a.on_use[0].do", "'heal'"},
        {"{'stats': {'a': {\n 'visible': 'publik'}}}", "stats.a.visible", "'public'"},
        {"{'stats': {'might': {}, 'a': {\n 'base': 'mihgt'}}}", "stats.a.base", "'might'"},
        {"{'stats': {'might': {}}, 'effects': {'a': {'modifiers': [\n {'stat': 'migt', 'flat': "
         "1}]}}}",
         "effects.a.modifiers[0].stat", "'might'"}));
}
END_TEST

START_TEST(a_wrong_or_missing_value_is_named) {
    require_each_reported(MISTAKES(
        {"{'items': {'a': {\n 'stack': 'many'}}}", "items.a.stack", "not text"},
        {"{'items': {'a': {\n 'stack': 1.5}}}", "items.a.stack", "whole number"},
        {"{'items': {'a': {\n 'stack': 0}}}", "items.a.stack", "at least 1"},
        {"{'items': {\n 'a': []}}", "items.a", "not a list"},
        {"{'pools': {\n 'a': {}}}", "pools.a", "'max' is missing"},
        {"{'stats': {\n 'level': {}}}", "stats.level", "word of the formula language"},
        {"{'tables': {'a': {\n 'rows': [[2, 0], [1, 0]]}}}", "tables.a.rows", "keys must rise"},
        {"{'game': {\n 'format': 99}}", "game.format", "upgrade"},
        {"{'stats': {'a': {\n 'base': '1d6'}}}", "stats.a.base", "cannot be random"}));
}
END_TEST

START_TEST(a_cycle_is_refused) {
    require_each_reported(
        MISTAKES({"{'items': {\n 'a': {'extends': 'a'}}}", "items.a.extends", "a cycle"},
                 {"{'functions': {\n 'f': {'formula': 'f()'}}}", "functions.f.formula", "a loop"}));
}
END_TEST

START_TEST(a_cycle_of_stats_names_its_members_even_through_a_modifier) {
    struct problems problems = {0};
    ck_assert_ptr_null(
        try_to_load("{'stats': {'might': {'base': 'wit'}, 'wit': {}, 'grit': {'base': 'might'}},"
                    " 'effects': {'a': {'modifiers': [{'stat': 'wit', 'flat': 'might'}]}}}",
                    &problems));
    ck_assert_uint_eq(problems.errors, 1);
    EACH (problem, &problems.list) {
        const char *message = problem->message;
        require(problem->is_warning || (strstr(message, "cycle") && strstr(message, "might") &&
                                        strstr(message, "wit") && !strstr(message, "grit")),
                "%s", message);
    }
    problems_free(&problems);
}
END_TEST

START_TEST(an_inherited_mistake_is_reported_once_where_it_was_written) {
    require_reported(&(struct mistake){
        "{'items': {'b': {'extends': 'a'},\n 'a': {'stack': 0},\n 'c': {'extends': 'b'}}}",
        "items.a.stack", "at least 1"});
}
END_TEST

START_TEST(comments_trailing_commas_and_crlf_do_not_move_a_mistake) {
    require_reported(&(struct mistake){"{'$schema': 'a//b', /* ' */ 'items': { // {\r\n"
                                       " 'a': {'stack': 0,},\r\n},}",
                                       "items.a.stack", "at least 1"});
}
END_TEST

Suite *content_errors_suite(void) {
    return suite_of("content_errors",
                    TESTS(broken_json_is_placed, an_unknown_name_comes_with_the_nearest_valid_one,
                          a_wrong_or_missing_value_is_named, a_cycle_is_refused,
                          a_cycle_of_stats_names_its_members_even_through_a_modifier,
                          an_inherited_mistake_is_reported_once_where_it_was_written,
                          comments_trailing_commas_and_crlf_do_not_move_a_mistake),
                    NULL);
}
