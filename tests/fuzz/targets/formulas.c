/* The input is one formula. It is compiled for the rich game, and worked out for a player. */
#include <math.h>

#include "base/number.h"
#include "game/scene.h"
#include "tests/fuzz/playing.h"
#include "tools/check/bounds.h"

static struct stage stage;

static void stop(void) {
    stage_close(&stage);
}

static void start(void) {
    playing_open(&stage, (struct setting){rich_game(), .players = 2});
    atexit(stop);
}

static struct snippet *compile(const char *text, unsigned scope, struct error *error) {
    json_t *formula = json_string_nocheck(text);
    struct snippet *snippet = snippet_of_formula(stage.content, formula, scope, error);
    json_decref(formula);
    if (!snippet) insist_on_sound_error(error);
    return snippet;
}

static double work_out(const struct formula *formula, enum luck luck, bool has_target) {
    struct world *world = stage.realm.world;
    struct random random = {1};
    struct scene scene = scene_of(world, stage.players.at[0]->character->actor);
    scene.roles[ROLE_TARGET] =
        participant_of(has_target ? stage.players.at[1]->character->actor : NULL);
    scene.random = &random;
    scene.luck = luck;
    scene.amount = 7;
    const double value = formula_value(formula, &scene);
    insist(isfinite(value), "the value is %g", value);
    char text[NUMBER_TEXT_BYTES];
    insist(strtod(format_number(text, value), NULL) == value, "%a is written as %s", value, text);
    double sides[2];
    if (value == 0) formula_blame(formula, &scene, sides);
    world_clear_reports(world);
    return value;
}

static bool can_be_anything(const struct possibilities *possibilities,
                            const struct question_spec *question, const void *about) {
    (void)possibilities, (void)question, (void)about;
    return true;
}

/* Brackets change nothing, unless they take the formula over a limit. */
static void check_in_brackets(const char *text, double value) {
    struct error error;
    char *bracketed = memory_format("(%s)", text);
    struct snippet *snippet = compile(bracketed, SCOPE_FUNCTION, &error);
    if (snippet)
        insist(work_out(snippet->formula, LUCK_DRAWN, true) == value, "brackets change its value");
    else insist(strlen(text) > FORMULA_DEPTH_MAX / 8, "in brackets: %s", error.message);
    snippet_release(snippet);
    free(bracketed);
}

static bool run(struct span input) {
    struct buffer copy = {0};
    struct error error;
    buffer_add(&copy, input.bytes, input.length);
    char *text = memory_copy_text(buffer_text(&copy));
    buffer_free(&copy);
    struct snippet *snippet = compile(text, SCOPE_FUNCTION, &error);
    const bool accepted = snippet != NULL;
    if (accepted) {
        const struct formula *formula = snippet->formula;
        const double value = work_out(formula, LUCK_DRAWN, true);
        work_out(formula, LUCK_LOWEST, true);
        work_out(formula, LUCK_HIGHEST, false);
        formula_names_a_secret(formula, stage.content);
        insist(number_compare(value, 0) == 0 ||
                   bounds_may_hold(formula, &(struct possibilities){1, can_be_anything}),
               "it holds, and `questd check` says that it never can");
        check_in_brackets(text, value);
        snippet_release(compile(text, SCOPE_CONSTANT, &error));
    }
    snippet_release(snippet);
    free(text);
    return accepted;
}

const struct target formulas_target = {"formulas", start, run, .byte_percent = 50};
