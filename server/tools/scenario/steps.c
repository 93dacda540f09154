/* The steps that act. */
#include "tools/scenario/steps.h"

#include "base/number.h"
#include "base/text.h"
#include "game/logic/game_ops.h"
#include "protocol/queries.h"

/* Reads the rest of the line as the arguments of `op`. Decref the request's body afterwards. */
static bool take_arguments(struct step *step, const struct op_spec *op, struct request *request) {
    *request = (struct request){.body = step_take_pairs(step)};
    return request->body &&
           request_read_arguments(request, op, step->run->stage.content, &step->run->error);
}

struct player_arguments {
    const struct actor_def *class;
};

static const struct op_spec player_op = {
    "player", .arguments = FIELDS({AT(player_arguments, class), FIELD_REF, .kind = KIND_ACTOR})};

static bool check_name(struct step *step, const char *name) {
    return (*name && !strpbrk(name, "=:@.") && !text_equal(name, "me")) ||
           refuse(&step->run->error, ERROR_BAD_REQUEST,
                  "a name comes first: one word, other than 'me'");
}

static bool step_add_player(struct step *step) {
    const char *name = step_take_word(step);
    struct request request = {0};
    const bool ok = check_name(step, name) && take_arguments(step, &player_op, &request) &&
                    stage_add_player(&step->run->stage, name,
                                     ((const struct player_arguments *)request.arguments)->class,
                                     &step->run->error);
    json_decref((json_t *)request.body);
    return ok;
}

static const struct op_spec spawn_op = {
    "spawn",
    .arguments = FIELDS({AT(spawn_def, actor), FIELD_REF, .required = true, .kind = KIND_ACTOR},
                        {AT(spawn_def, pos), FIELD_POINT, .required = true},
                        {AT(spawn_def, level), FIELD_WHOLE, .min = 1, .max = LEVEL_MAX})};

static bool step_spawn(struct step *step) {
    const char *name = step_take_word(step);
    struct request request = {0};
    bool ok = check_name(step, name) && take_arguments(step, &spawn_op, &request);
    struct spawn_def spawn = *(const struct spawn_def *)request.arguments;
    spawn.id = name;
    ok = ok && stage_add_spawn(&step->run->stage, spawn, &step->run->error);
    json_decref((json_t *)request.body);
    return ok;
}

static bool step_given(struct step *step) {
    struct stage *stage = &step->run->stage;
    struct actor *actor = step_actor(step, step->who);
    json_t *name = json_string(step_take_word(step));
    json_t *action = actor ? step_take_pairs(step) : NULL;
    json_object_set_new(action, "do", name);
    if (!action) return false;
    json_t *actions = json_pack("[o]", action);
    const bool ok =
        realm_run(&stage->realm, actor, id_map_get(&stage->realm.vault->characters, actor->id),
                  actions, &step->run->error);
    json_decref(actions);
    return ok;
}

static const struct command_spec *find_command(const struct content *content, const char *name,
                                               struct error *error) {
    struct nearest nearest = {.wanted = name};
    EACH_POINTER (own, &content->ops) nearest_offer(&nearest, own->op.name);
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));) {
        if (text_equal(spec->op.name, name)) return spec;
        nearest_offer(&nearest, spec->op.name);
    }
    error_set(error, ERROR_UNKNOWN_OP, NULL, "'%.80s' is not an op that a character can do%s", name,
              nearest_hint(&nearest));
    return NULL;
}

static bool step_do(struct step *step) {
    struct run *run = step->run;
    const struct player *player = step_player(step);
    if (!player) return false;
    if (!player->viewer)
        return refuse(&run->error, ERROR_WRONG_STATE, "%s has left; use 'enter' first",
                      player->name);
    const char *name = step_take_word(step);
    struct request request = {0};
    const struct op_spec *op = request_choose_game_op(&request, run->stage.content, name);
    const struct command_spec *spec =
        op ? &game_op_command : find_command(run->stage.content, name, &run->error);
    request.body = spec ? step_take_pairs(step) : NULL;
    if (!request.body) return false;
    if (!op) op = &spec->op;

    struct buffer result = {0};
    struct buffer reply = {0};
    struct error error;
    struct work work = {.request = &request, .op = op, .result = &result, .error = &error};
    buffer_add_char(&reply, '{');
    if (request_read_arguments(&request, op, run->stage.content, &error) &&
        realm_command(&run->stage.realm, player->character, spec, &work))
        reply_write_result(&reply, NULL, buffer_span(&result));
    else reply_write_error(&reply, NULL, &error);
    buffer_add_char(&reply, '}');
    json_t *parsed = json_loads(buffer_text(&reply), 0, NULL);
    json_decref(run->result);
    run->result = json_incref(json_object_get(parsed, "result"));
    run->refusal = json_incref(json_object_get(parsed, "error"));
    json_decref(parsed);
    json_decref((json_t *)request.body);
    buffer_free(&reply);
    buffer_free(&result);
    return true;
}

static bool step_wait(struct step *step) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"ms", 0.001}, {"min", 60}, {"h", 3600}};
    char *unit = NULL;
    const double amount = strtod(step->rest, &unit);
    for (size_t i = 0; unit != step->rest && amount >= 0 && i < COUNT_OF(units); i++) {
        if (text_equal(unit + strspn(unit, " "), units[i].name))
            return stage_wait(&step->run->stage, number_seconds_to_ms(amount * units[i].seconds),
                              &step->run->error);
    }
    return refuse(&step->run->error, ERROR_BAD_REQUEST,
                  "wait takes a time, such as 1.5, 200ms, 10min or 2h");
}

static struct player *take_player(struct step *step) {
    if (*step->rest) step->who = step_take_word(step);
    return step_check_ended(step) ? step_player(step) : NULL;
}

static bool step_leave(struct step *step) {
    struct player *player = take_player(step);
    return player && stage_leave(&step->run->stage, player, &step->run->error);
}

static bool step_disconnect(struct step *step) {
    struct player *player = take_player(step);
    return player && stage_disconnect(&step->run->stage, player, &step->run->error);
}

static bool step_enter(struct step *step) {
    struct player *player = take_player(step);
    return player && stage_enter(&step->run->stage, player, &step->run->error);
}

static bool step_relog(struct step *step) {
    struct player *player = take_player(step);
    return player && stage_leave(&step->run->stage, player, &step->run->error) &&
           stage_enter(&step->run->stage, player, &step->run->error);
}

static bool step_restart(struct step *step) {
    return step_check_ended(step) && stage_restart(&step->run->stage, &step->run->error);
}

static const struct verb {
    const char *name;
    bool (*run)(struct step *step);
    bool takes_who, checks;
} verbs[] = {
    {"player", .run = step_add_player},
    {"spawn", .run = step_spawn},
    {"given", .run = step_given, .takes_who = true},
    {"do", .run = step_do, .takes_who = true},
    {"wait", .run = step_wait},
    {"leave", .run = step_leave},
    {"disconnect", .run = step_disconnect},
    {"enter", .run = step_enter},
    {"relog", .run = step_relog},
    {"restart", .run = step_restart},
    {"expect", .run = step_expect, .takes_who = true, .checks = true},
    {"refused", .run = step_refused, .checks = true},
};

static bool run_verb(struct step *step, const struct verb *verb) {
    const size_t length = strcspn(step->rest, " \t");
    if (verb->takes_who && length > 1 && step->rest[length - 1] == ':') {
        char *who = step_take_word(step);
        who[length - 1] = '\0';
        step->who = who;
    }
    step->run->checks += verb->checks;
    if (!verb->checks) stage_forget_events(&step->run->stage);
    if (!verb->run(step)) return false;
    stage_flush(&step->run->stage);
    return true;
}

bool step_run(struct run *run, char *line) {
    struct step step = {.run = run};
    step.rest = line;
    struct nearest nearest = {.wanted = step_take_word(&step)};
    nearest_offer(&nearest, "scenario");
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (text_equal(verbs[i].name, nearest.wanted)) return run_verb(&step, &verbs[i]);
        nearest_offer(&nearest, verbs[i].name);
    }
    return refuse(&run->error, ERROR_BAD_REQUEST, "a line cannot start with '%.80s'%s",
                  nearest.wanted, nearest_hint(&nearest));
}

void run_free(struct run *run) {
    stage_close(&run->stage);
    json_decref(run->result);
    json_decref(run->refusal);
    buffer_free(&run->actual);
}
