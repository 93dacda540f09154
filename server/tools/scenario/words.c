#include <ctype.h>

#include "base/text.h"
#include "tools/scenario/steps.h"

static char *skip_quoted(char *at) {
    for (at++; *at && *at != '"'; at++) {
        if (*at == '\\' && at[1]) at++;
    }
    return *at ? at + 1 : at;
}

void line_cut_comment(char *line) {
    for (char *at = line; *at; at = *at == '"' ? skip_quoted(at) : at + 1) {
        if (*at != '#' || (at > line && !isspace((unsigned char)at[-1]))) continue;
        *at = '\0';
        return;
    }
}

/* A space inside quotes or brackets does not end a word. */
char *step_take_word(struct step *step) {
    char *word = step->rest;
    char *at = word;
    for (int depth = 0; *at && (depth > 0 || !isspace((unsigned char)*at));
         at = *at == '"' ? skip_quoted(at) : at + 1)
        depth += (strchr("[{(", *at) != NULL) - (strchr("]})", *at) != NULL);
    step->rest = at + strspn(at, " \t");
    *at = '\0';
    return word;
}

bool step_accept(struct step *step, const char *word) {
    const size_t length = strlen(word);
    if (!text_starts_with(step->rest, word) || !isspace((unsigned char)step->rest[length]))
        return false;
    step_take_word(step);
    return true;
}

bool step_check_ended(struct step *step) {
    return !*step->rest ||
           refuse(&step->run->error, ERROR_BAD_REQUEST, "did not expect \"%s\"", step->rest);
}

struct player *step_player(struct step *step) {
    struct stage *stage = &step->run->stage;
    if (!step->who || text_equal(step->who, "me"))
        return stage->players.count ? stage->players.at[0]
                                    : stage_add_player(stage, "player", NULL, &step->run->error);
    struct player *player = stage_find_player(stage, step->who);
    if (!player)
        error_set(&step->run->error, ERROR_NOT_FOUND, NULL,
                  "'%s' is not a player; add one with: player %s", step->who, step->who);
    return player;
}

struct actor *step_actor(struct step *step, const char *name) {
    if (name && !text_equal(name, "me"))
        return stage_find_actor(&step->run->stage, name, &step->run->error);
    const struct player *player = step_player(step);
    return player ? player->character->actor : NULL;
}

json_t *step_read_value(struct step *step, const char *text) {
    if (*text == '@') {
        char id[NUMBER_TEXT_BYTES];
        const struct actor *actor = step_actor(step, text + 1);
        return actor ? json_string(format_id(id, actor->id)) : NULL;
    }
    json_error_t problem;
    json_t *value = json_loads(text, JSON_DECODE_ANY, &problem);
    if (!value && *text && !strchr("\"[{", *text)) value = json_string(text);
    if (!value)
        error_set(&step->run->error, ERROR_BAD_REQUEST, NULL, "cannot read the value '%s': %s",
                  text, *text ? problem.text : "it is empty");
    return value;
}

static bool take_pair(struct step *step, json_t *pairs) {
    char *key = step_take_word(step);
    char *equals = strchr(key, '=');
    if (!equals || equals == key)
        return refuse(&step->run->error, ERROR_BAD_REQUEST,
                      "expected key=value, not '%s'; put a value with spaces in double quotes",
                      key);
    *equals = '\0';
    if (json_object_get(pairs, key))
        return refuse(&step->run->error, ERROR_BAD_REQUEST, "'%s' is given twice", key);
    json_t *value = step_read_value(step, equals + 1);
    return value && (json_object_set_new(pairs, key, value) == 0 ||
                     refuse(&step->run->error, ERROR_BAD_REQUEST, "this line is not UTF-8"));
}

json_t *step_take_pairs(struct step *step) {
    json_t *pairs = json_object();
    while (*step->rest) {
        if (take_pair(step, pairs)) continue;
        json_decref(pairs);
        return NULL;
    }
    return pairs;
}
