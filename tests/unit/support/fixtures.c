#include "tests/unit/support/fixtures.h"

#include "base/text.h"
#include "game/logic/game_ops.h"
#include "protocol/queries.h"

char *with_real_quotes(const char *text) {
    char *copy = memory_copy_text(text);
    for (char *at = copy; *at; at++) {
        if (*at == '\'') *at = '"';
        else if (*at == '`') *at = '\'';
    }
    return copy;
}

json_t *given_json(const char *text) {
    char *real = with_real_quotes(text);
    json_error_t problem;
    json_t *value = json_loads(real, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
    free(real);
    require(value, "%s is not JSON: %s", text, problem.text);
    return value;
}

char *json_as_text(const json_t *value) {
    struct buffer text = {0};
    write_canonical(&text, NULL, value);
    return buffer_text(&text);
}

void assert_json_at(const char *file, int line, const json_t *value, const char *expected) {
    json_t *parsed = given_json(expected);
    char *wanted = json_as_text(parsed);
    char *got = json_as_text(value);
    require(text_equal(got, wanted), "%s:%d:\n  expected %s\n  got      %s", file, line, wanted,
            got);
    free(got);
    free(wanted);
    json_decref(parsed);
}

struct content *try_to_load(const char *text, struct problems *problems) {
    char *real = with_real_quotes(text);
    struct content *content = content_load_text("game.json", real, &game_vocabulary, problems);
    free(real);
    return content;
}

struct content *given_content(const char *text) {
    struct problems problems = {0};
    struct content *content = try_to_load(text, &problems);
    if (!content) problems_print(&problems, stderr);
    problems_free(&problems);
    require(content, "the test's game does not load");
    return content;
}

struct stage *given_a_stage(const char *game) {
    struct stage *stage = memory_new(1, sizeof *stage);
    struct error error;
    require(stage_open(stage, given_content(game), 1, &error), "%s", error.message);
    return stage;
}

struct player *given_a_player(struct stage *stage, const char *name) {
    struct error error;
    struct player *player = stage_add_player(stage, name, NULL, &error);
    require(player, "%s", error.message);
    return player;
}

void stage_destroy(struct stage *stage) {
    struct content *content = (struct content *)stage->content;
    stage_close(stage);
    content_free(content);
    free(stage);
}

static const struct command_spec *command_named(const char *name) {
    uint32_t cursor = 0;
    const struct command_spec *spec = commands_next(&cursor);
    while (spec && !text_equal(spec->op.name, name)) spec = commands_next(&cursor);
    require(spec, "there is no command %s", name);
    return spec;
}

bool try_request(struct stage *stage, struct player *player, const char *text,
                 struct error *error) {
    json_t *body = given_json(text);
    json_object_set_new(body, "id", json_integer(1));
    struct request request = {.body = body};
    require(request_read_envelope(&request, error), "%s: %s", text, error->message);
    const struct op_spec *op = request_choose_game_op(&request, stage->content, request.op);
    const struct command_spec *spec = op ? &game_op_command : command_named(request.op);
    if (!op) op = &spec->op;
    struct buffer result = {0};
    struct work work = {.request = &request, .op = op, .result = &result, .error = error};
    const bool done = request_read_arguments(&request, op, stage->content, error) &&
                      realm_command(&stage->realm, player->character, spec, &work);
    buffer_free(&result);
    json_decref(body);
    return done;
}

bool try_actions(struct stage *stage, struct player *player, const char *text,
                 struct error *error) {
    json_t *actions = given_json(text);
    const bool done =
        realm_run(&stage->realm, player->character->actor, player->character, actions, error);
    json_decref(actions);
    return done;
}

void when_asking(struct stage *stage, struct player *player, const char *text) {
    struct error error;
    require(try_request(stage, player, text, &error), "%s: %s", text, error.message);
}

void when_running(struct stage *stage, struct player *player, const char *text) {
    struct error error;
    require(try_actions(stage, player, text, &error), "%s: %s", text, error.message);
}

void when_waiting(struct stage *stage, int64_t duration_ms) {
    struct error error;
    require(stage_wait(stage, duration_ms, &error), "%s", error.message);
}
