#include "net/masters/admission.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "game/world/placement.h"
#include "net/dispatch.h"
#include "net/masters/canvass.h"
#include "net/masters/decrees.h"
#include "net/masters/notices.h"
#include "net/masters/outlook.h"

/* The names under which they are saved. Maintenance has the message that players get. */
#define MAINTENANCE "maintenance"
#define PLAYER_CAP "player_cap"
#define LOWEST_BUILD "lowest_build"

enum { MESSAGE_CHARACTERS_MAX = 120, DRAIN_SECONDS_MAX = 24 * 60 * 60 };

static const char *control(const struct hub *hub, const char *name) {
    return decree_control(hub->realm.vault, name);
}

bool admission_in_maintenance(const struct hub *hub) {
    return *control(hub, MAINTENANCE) != '\0';
}

int64_t admission_player_cap(const struct hub *hub) {
    return strtoll(control(hub, PLAYER_CAP), NULL, 10);
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Gives 0 once there are no more. */
static uint64_t take_build_number(const char **build) {
    char *end = NULL;
    if (!is_digit(**build)) return 0;
    const uint64_t number = strtoull(*build, &end, 10);
    *build = *end == '.' ? end + 1 : end;
    return number;
}

/* Builds compare by their numbers between dots, so 1.10 is above 1.9, and v1.2-beta is 1.2.0. */
static bool build_is_below(const char *build, const char *lowest) {
    build += *build == 'v';
    while (is_digit(*lowest)) {
        const uint64_t have = take_build_number(&build);
        const uint64_t need = take_build_number(&lowest);
        if (have != need) return have < need;
    }
    return false;
}

bool admission_check_build(struct call *call) {
    const char *lowest = control(call->hub, LOWEST_BUILD);
    if (!build_is_below(call->connection->build, lowest)) return true;
    call->close_code = CLOSE_TOO_OLD;
    call->close_reason = "your client is too old";
    return refuse_with(call->work.error, ERROR_FORBIDDEN,
                       DETAILS(TEXT_DETAIL("reason", "too_old"), TEXT_DETAIL("lowest", lowest)),
                       "this server needs build %s or later%s", lowest,
                       *call->connection->build ? "" : "; give yours as 'build' in hello");
}

bool admission_check_entry(struct call *call, const struct character *character) {
    const struct hub *hub = call->hub;
    struct error *error = call->work.error;
    const int64_t cap = admission_player_cap(hub);
    if (!admission_check_build(call)) return false;
    /* One that is still in the world has only lost its connection, or is changing nodes. */
    if (character->account->standing.is_staff || character->actor->present ||
        character_is_in_transit(hub->realm.world, character->actor))
        return true;
    /* With an heir, one who enters during the countdown is handed over with the rest. */
    if (hub->admission.is_drained || (hub->admission.is_draining && !cluster_find_heir(hub)))
        return refuse_with(error, ERROR_STORAGE_UNAVAILABLE,
                           DETAILS(TEXT_DETAIL("reason", "draining")),
                           "the server is about to restart; try again shortly");
    if (admission_in_maintenance(hub))
        return refuse_with(error, ERROR_FORBIDDEN, DETAILS(TEXT_DETAIL("reason", "maintenance")),
                           "%s", control(hub, MAINTENANCE));
    return !cap || character->account->playing || hub->realm.views.viewers.count < cap ||
           refuse_with(error, ERROR_LIMIT_REACHED,
                       DETAILS(TEXT_DETAIL("reason", "full"), NUMBER_DETAIL("max", cap)),
                       "the server is full");
}

static int64_t drain_left_ms(const struct hub *hub) {
    return whole_max(0, hub->admission.drain_ends_ms - hub->realm.world->now_ms);
}

void admission_write(struct buffer *out, const struct hub *hub) {
    if (admission_in_maintenance(hub)) write_text(out, MAINTENANCE, control(hub, MAINTENANCE));
    if (hub->admission.is_draining) write_integer(out, "drain_left", drain_left_ms(hub));
    if (admission_player_cap(hub)) write_integer(out, PLAYER_CAP, admission_player_cap(hub));
    if (*control(hub, LOWEST_BUILD)) write_text(out, LOWEST_BUILD, control(hub, LOWEST_BUILD));
}

static void count_down(struct hub *hub) {
    static const int64_t marks_seconds[] = {3600, 1800, 900, 600, 300, 120, 60, 30, 10, 5, 0};
    struct admission *admission = &hub->admission;
    const int64_t left_ms = drain_left_ms(hub);
    const int64_t *mark = marks_seconds;
    while (*mark && *mark * 1000 >= left_ms) mark++;
    admission->next_notice_ms = admission->drain_ends_ms - *mark * 1000;
    notice_send_all(hub, NULL, (struct notice){"drain", admission->drain_message, left_ms});
}

/* One whose battle was called off can start no other until it has entered again. */
static bool stays(const struct connection *connection) {
    return connection->account->standing.is_staff &&
           !(connection->character && connection->character->actor->is_leaving);
}

static void send_everyone_away(struct hub *hub) {
    hub->admission.has_sent_away = true;
    realm_call_off_battles(&hub->realm);
    EACH_POINTER (connection, &hub->connections) {
        if (!connection->account || stays(connection)) continue;
        connection_leave_world(connection);
        connection_close(connection, CLOSE_RESTARTING, "the server is restarting");
    }
    realm_end_lingering(&hub->realm);
    log_info("drained: only staff are left in the world");
}

void admission_tick(struct hub *hub) {
    struct admission *admission = &hub->admission;
    if (!admission->is_draining || admission->has_sent_away || hub->is_stalled) return;
    if (!admission->is_drained && hub->realm.world->now_ms >= admission->next_notice_ms) {
        count_down(hub);
        admission->is_drained = !drain_left_ms(hub);
    }
    /* With an heir, the cluster hands the zones and their players over. */
    if (admission->is_drained && !cluster_find_heir(hub)) send_everyone_away(hub);
}

void admission_free(struct admission *admission) {
    free(admission->drain_message);
    *admission = (struct admission){0};
}

struct admission_arguments {
    struct holder holder;
    bool on;
    int64_t number;
    const char *message;
    const json_t *build;
};

static void finish_drain_op(struct admin_call *call) {
    write_integer(&call->result, "players", call->hub->realm.views.viewers.count);
    admin_finish(call, true, 0);
}

static void set_control(struct admin_call *call, const char *name, const char *value) {
    decree_put(call->hub->realm.vault, TABLE_CONTROLS, &(struct control_record){0, name, value});
    write_integer(&call->result, "players", outlook_players(call->hub));
    decrees_publish(call);
    admin_finish(call, true, 0);
}

static void start_maintenance(struct admin_call *call, const void *given) {
    const struct admission_arguments *arguments = given;
    const char *message = arguments->message ? arguments->message : "closed for maintenance";
    set_control(call, MAINTENANCE, arguments->on ? message : "");
}

static void start_player_cap(struct admin_call *call, const void *given) {
    char text[NUMBER_TEXT_BYTES];
    set_control(call, PLAYER_CAP,
                format_id(text, (uint64_t)((const struct admission_arguments *)given)->number));
}

static void start_lowest_build(struct admin_call *call, const void *given) {
    const json_t *value = ((const struct admission_arguments *)given)->build;
    char digits[NUMBER_TEXT_BYTES];
    int64_t whole = 0;
    const char *build = read_whole_number(value, &whole) && whole >= 0
                            ? format_id(digits, (uint64_t)whole)
                            : json_string_value(value);
    const char *rest = build ? build : "";
    while (is_digit(*rest)) take_build_number(&rest);
    if (build && !*rest && strlen(build) <= BUILD_BYTES_MAX)
        set_control(call, LOWEST_BUILD, build_is_below("", build) ? build : "");
    else
        admin_finish(call,
                     refuse_with(&call->error, ERROR_BAD_REQUEST,
                                 DETAILS(TEXT_DETAIL("field", "build")),
                                 "'build' must be a whole number, or text such as \"1.4.2\""),
                     0);
}

static void start_drain(struct admin_call *call, const void *given) {
    const struct admission_arguments *arguments = given;
    struct hub *hub = call->hub;
    admission_free(&hub->admission);
    hub->admission = (struct admission){
        .is_draining = true,
        .drain_ends_ms = hub->realm.world->now_ms + arguments->number * 1000,
        .drain_message = arguments->message ? memory_copy_text(arguments->message) : NULL};
    log_info("draining: players have %" PRId64 " s", arguments->number);
    admission_tick(hub);
    finish_drain_op(call);
}

static void start_cancel(struct admin_call *call, const void *given) {
    (void)given;
    struct hub *hub = call->hub;
    if (hub->admission.is_draining && !hub->admission.is_drained)
        notice_send_all(hub, NULL, (struct notice){"drain_cancelled"});
    admission_free(&hub->admission);
    finish_drain_op(call);
}

static bool set_staff(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    account->standing.is_staff = ((const struct admission_arguments *)call->request.arguments)->on;
    standing_save(call->hub->realm.vault, account);
    return true;
}

static const struct field control_result[] = {
    {RESULT("players"), FIELD_WHOLE, "How many are in the world.", .required = true},
    UNREACHED_FIELD,
    {0}};
static const struct field drain_result[] = {
    {RESULT("players"), FIELD_WHOLE, "How many are on this node.", .required = true}, {0}};

#define ON_FIELD \
    { AT(admission_arguments, on), FIELD_BOOL, "True or false.", .required = true }

const struct admin_op admission_ops[] = {
    {.op = {"maintenance",
            "While it is on, even through a restart, `character.enter` gets `forbidden`. Those "
            "who are in the world stay; `drain` sends them away.",
            .arguments = FIELDS(ON_FIELD, {AT(admission_arguments, message), FIELD_TEXT,
                                           "The refusal's message.", .min = 1,
                                           .max = MESSAGE_CHARACTERS_MAX}),
            .result = control_result},
     .start = start_maintenance},
    {.op = {"drain",
            "Counts down with a `notice`, then calls off battles and closes players with 1012. "
            "From now until a restart, `character.enter` gets `storage_unavailable`. Staff are "
            "closed only if they were in a battle, and may enter again. While there is another "
            "node to take them, this one's zones and players are handed over instead.",
            .arguments =
                FIELDS({NAMED("seconds", admission_arguments, number), FIELD_WHOLE, "Of game time.",
                        .required = true, .max = DRAIN_SECONDS_MAX},
                       {NOTICE_FIELD(admission_arguments, message, "Sent with each notice.")}),
            .result = drain_result},
     .start = start_drain},
    {.op = {"drain.cancel", "Ends a drain, and lets players in again.", .result = drain_result},
     .start = start_cancel},
    {.op = {"player_cap",
            "With this many players on a node, `character.enter` gets `limit_reached` there. It is "
            "saved, and is the same for each node.",
            .arguments = FIELDS({NAMED("max", admission_arguments, number), FIELD_WHOLE,
                                 "0 for no cap.", .required = true, .max = 1e9}),
            .result = control_result},
     .start = start_player_cap},
    {.op = {"lowest_build",
            "A client whose `hello` gave a lower `build`, or none, is refused and closed with 4003 "
            "when it next logs in or enters. It is saved.",
            .arguments = FIELDS({AT(admission_arguments, build), FIELD_JSON,
                                 "A whole number, or numbers between dots as text: `\"1.10\"` is "
                                 "above `\"1.9\"`. 0 for any.",
                                 .required = true}),
            .result = control_result},
     .start = start_lowest_build},
    {.op = {"staff", "Lets an account past maintenance, a drain and the player cap.",
            .arguments = FIELDS(HOLDER_FIELDS, ON_FIELD)},
     .start = admin_start_on_holder,
     .act = set_staff},
    {.start = NULL},
};
