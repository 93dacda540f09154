/* Reads the lines of a build. Their words are a scenario's. */
#include "tools/balance/hero.h"

#include "base/text.h"
#include "content/snippet.h"
#include "game/logic/game_ops.h"
#include "protocol/queries.h"
#include "tools/balance/sweep.h"
#include "tools/scenario/steps.h"

enum { WAIT_SECONDS_MAX = 3600 };

struct reading {
    struct hero *hero;
    struct step step;
    const char *origin;
    struct error *error;
};

static struct chore *add_chore(struct reading *reading, enum chore_kind kind) {
    struct chore *chore = memory_new(1, sizeof *chore);
    chore->kind = kind;
    chore->origin = reading->origin;
    array_push(&reading->hero->chores, chore);
    return chore;
}

static const void *take_definition(struct reading *reading, enum kind kind) {
    return ring_find(reading->hero->content, kind, step_take_word(&reading->step), reading->error);
}

/* A scenario's @NAME would look for an actor on a stage, and there is none. */
static json_t *take_pairs(struct reading *reading) {
    if (!strstr(reading->step.rest, "=@")) return step_take_pairs(&reading->step);
    error_set(reading->error, ERROR_BAD_REQUEST, NULL, "a build cannot name an actor with @");
    return NULL;
}

static bool read_class(struct reading *reading) {
    reading->hero->class = take_definition(reading, KIND_ACTOR);
    return reading->hero->class != NULL;
}

static bool read_level(struct reading *reading) {
    const char *word = step_take_word(&reading->step);
    double level = 0;
    if (!text_to_number(word, &level))
        return refuse(reading->error, ERROR_BAD_REQUEST, "a level is a number, not '%.80s'", word);
    return sweep_level(level, &reading->hero->level, reading->error);
}

/* Takes over `action`, which may be NULL. */
static bool compile_action(struct reading *reading, struct chore *chore, json_t *action,
                           const char *name) {
    if (!action) return false;
    json_object_set_new(action, "do", json_string(name));
    json_t *actions = json_pack("[o]", action);
    chore->actions = snippet_of_actions(reading->hero->content, actions, reading->error);
    json_decref(actions);
    return chore->actions != NULL;
}

static bool read_gear(struct reading *reading) {
    if (text_equal(reading->step.rest, "none")) {
        step_take_word(&reading->step);
        reading->hero->is_bare = true;
        return true;
    }
    struct chore *chore = add_chore(reading, CHORE_GEAR);
    chore->item = take_definition(reading, KIND_ITEM);
    json_t *gift = chore->item ? take_pairs(reading) : NULL;
    if (gift) json_object_set_new(gift, "item", json_string(chore->item->is.id));
    return compile_action(reading, chore, gift, "give");
}

/* STAT=N, or with `is_share` also STAT=N%. */
static const char *take_amount(struct reading *reading, double *amount, bool *is_share) {
    char *value = step_take_word(&reading->step);
    const char *stat = strsep(&value, "=");
    if (is_share && value && *value && value[strlen(value) - 1] == '%') {
        *is_share = true;
        value[strlen(value) - 1] = '\0';
    }
    if (value && text_to_number(value, amount)) return stat;
    error_set(reading->error, ERROR_BAD_REQUEST, NULL, "expected STAT=NUMBER at '%.80s'", stat);
    return NULL;
}

static bool read_points(struct reading *reading) {
    do {
        struct chore *chore = add_chore(reading, CHORE_POINTS);
        const char *stat = take_amount(reading, &chore->amount, &chore->is_share);
        chore->stat =
            stat ? ring_find(reading->hero->content, KIND_STAT, stat, reading->error) : NULL;
        if (!chore->stat) return false;
        if (chore->amount < 0 ||
            (chore->is_share ? chore->amount > 100 : chore->amount != floor(chore->amount)))
            return refuse(reading->error, ERROR_BAD_REQUEST,
                          "points are a whole number from 0, or a share up to 100%%");
    } while (*reading->step.rest);
    return true;
}

bool hero_add_bonus(struct hero *hero, const char *stat, double amount, struct error *error) {
    const struct stat_def *def = ring_find(hero->content, KIND_STAT, stat, error);
    if (!def) return false;
    struct bonus *bonus = memory_new(1, sizeof *bonus);
    bonus_open(bonus, hero->content, def, amount);
    array_push(&hero->bonuses, bonus);
    return true;
}

static bool read_stats(struct reading *reading) {
    do {
        double amount = 0;
        const char *stat = take_amount(reading, &amount, NULL);
        if (!stat || !hero_add_bonus(reading->hero, stat, amount, reading->error)) return false;
    } while (*reading->step.rest);
    return true;
}

static bool read_ability(struct reading *reading) {
    struct habit habit = {take_definition(reading, KIND_ABILITY)};
    if (!habit.ability) return false;
    if (step_accept(&reading->step, "when")) {
        json_t *formula = json_string(reading->step.rest);
        if (!formula) return refuse(reading->error, ERROR_BAD_REQUEST, "this line is not UTF-8");
        habit.when =
            snippet_of_formula(reading->hero->content, formula, SCOPE_ACTION, reading->error);
        json_decref(formula);
        if (!habit.when) return false;
        reading->step.rest += strlen(reading->step.rest);
    }
    array_push(&reading->hero->habits, habit);
    return true;
}

static bool read_given(struct reading *reading) {
    const char *name = step_take_word(&reading->step);
    return compile_action(reading, add_chore(reading, CHORE_GIVEN), take_pairs(reading), name);
}

static bool read_do(struct reading *reading) {
    const struct content *content = reading->hero->content;
    struct chore *chore = add_chore(reading, CHORE_DO);
    struct nearest nearest = {.wanted = step_take_word(&reading->step)};
    const struct op_spec *op = request_choose_game_op(&chore->request, content, nearest.wanted);
    chore->command = &game_op_command;
    EACH_POINTER (own, &content->ops) nearest_offer(&nearest, own->op.name);
    for (uint32_t cursor = 0; !op && (chore->command = commands_next(&cursor));) {
        if (text_equal(chore->command->op.name, nearest.wanted)) op = &chore->command->op;
        nearest_offer(&nearest, chore->command->op.name);
    }
    if (!op)
        return refuse(reading->error, ERROR_UNKNOWN_OP,
                      "'%.80s' is not an op that a character can do%s", nearest.wanted,
                      nearest_hint(&nearest));
    chore->request.body = take_pairs(reading);
    return chore->request.body &&
           request_read_arguments(&chore->request, op, content, reading->error);
}

static bool read_wait(struct reading *reading) {
    double *seconds = &add_chore(reading, CHORE_WAIT)->amount;
    return (text_to_number(step_take_word(&reading->step), seconds) && *seconds >= 0 &&
            *seconds <= WAIT_SECONDS_MAX) ||
           refuse(reading->error, ERROR_BAD_REQUEST, "wait takes seconds, from 0 to %d",
                  WAIT_SECONDS_MAX);
}

static bool read_line(struct reading *reading) {
    static const struct {
        const char *name;
        bool (*read)(struct reading *reading);
    } verbs[] = {{"class", read_class},   {"level", read_level}, {"gear", read_gear},
                 {"points", read_points}, {"stats", read_stats}, {"ability", read_ability},
                 {"given", read_given},   {"do", read_do},       {"wait", read_wait}};
    struct nearest nearest = {.wanted = step_take_word(&reading->step)};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (text_equal(verbs[i].name, nearest.wanted))
            return verbs[i].read(reading) && step_check_ended(&reading->step);
        nearest_offer(&nearest, verbs[i].name);
    }
    return refuse(reading->error, ERROR_BAD_REQUEST, "a line cannot start with '%.80s'%s",
                  nearest.wanted, nearest_hint(&nearest));
}

bool hero_read(struct hero *hero, const struct content *content, const struct build *build,
               struct error *error) {
    static const struct actor_def plain = {.is.id = "nobody", .level = 1};
    *hero = (struct hero){content, content->game.start.class ? content->game.start.class : &plain};
    EACH (line, &build->lines) {
        struct run run = {0};
        char *text = memory_copy_text(line->text);
        const bool ok = read_line(&(struct reading){hero, {&run, text}, line->origin, &run.error});
        free(text);
        if (!ok) return refuse(error, run.error.code, "%s: %s", line->origin, run.error.message);
    }
    return true;
}

void hero_free(struct hero *hero) {
    EACH_POINTER (chore, &hero->chores) {
        snippet_release(chore->actions);
        json_decref((json_t *)chore->request.body);
        free(chore);
    }
    EACH_POINTER (bonus, &hero->bonuses) {
        bonus_close(bonus);
        free(bonus);
    }
    EACH (habit, &hero->habits) snippet_release(habit->when);
    array_free(&hero->chores);
    array_free(&hero->bonuses);
    array_free(&hero->habits);
}
