#include "net/masters/sanctions.h"

#include "base/number.h"
#include "net/admin.h"
#include "net/masters/letters.h"
#include "net/masters/notices.h"
#include "net/nodes/visits.h"

#define FOR_EVER WHOLE_MAX

static bool is_in_force(const struct hub *hub, int64_t until_ms) {
    return until_ms > world_wall_ms(hub->realm.world);
}

static bool refuse_until(const struct hub *hub, int64_t until_ms, const char *state,
                         const char *reason, struct error *error) {
    const struct detail details[] = {TEXT_DETAIL("reason", state),
                                     NUMBER_DETAIL(until_ms == FOR_EVER ? NULL : "left",
                                                   until_ms - world_wall_ms(hub->realm.world)),
                                     {0}};
    return refuse_with(error, ERROR_FORBIDDEN, details, "you are %s%s%s", state, reason ? ": " : "",
                       reason ? reason : "");
}

bool sanctions_check_login(const struct hub *hub, const struct account *account,
                           struct error *error) {
    const struct standing *standing = &account->standing;
    return !is_in_force(hub, standing->banned_until_ms) ||
           refuse_until(hub, standing->banned_until_ms, "banned", standing->ban_reason, error);
}

bool sanctions_check_chat(const struct hub *hub, const struct account *account,
                          struct error *error) {
    return !is_in_force(hub, account->standing.muted_until_ms) ||
           refuse_until(hub, account->standing.muted_until_ms, "muted", NULL, error);
}

static void write_sanction(struct buffer *out, const char *key, int64_t until_ms,
                           const char *reason) {
    write_object(out, key);
    if (until_ms != FOR_EVER) write_integer(out, "until", until_ms);
    if (reason) write_text(out, "reason", reason);
    write_object_end(out);
}

void sanctions_write(struct buffer *out, const struct hub *hub, const struct account *account) {
    const struct standing *standing = &account->standing;
    if (is_in_force(hub, standing->banned_until_ms))
        write_sanction(out, "ban", standing->banned_until_ms, standing->ban_reason);
    if (is_in_force(hub, standing->muted_until_ms))
        write_sanction(out, "mute", standing->muted_until_ms, NULL);
}

void sanctions_expel_visitors(struct hub *hub, const struct account *account) {
    struct buffer members = {0};
    write_id(&members, "account", account->id);
    post_send(hub, EVERY_OTHER_NODE, LETTER_EXPEL, buffer_span(&members));
    buffer_free(&members);
}

/* One that has the account itself was checked when it took it. */
void sanctions_read_expulsion(struct hub *hub, struct sender sender, const json_t *body) {
    (void)sender;
    const uint64_t account = letter_id(body, "account");
    EACH_POINTER (connection, &hub->connections) {
        if (is_visitor(connection) && connection_account_id(connection) == account)
            connection_close(connection, CLOSE_KICKED, "kicked");
    }
}

struct sanction_arguments {
    struct holder holder;
    int64_t seconds;
    const char *reason;
};

static const struct sanction_arguments *arguments_of(const struct admin_call *call) {
    return (const void *)call->request.arguments;
}

/* 0 for an op that lifts one. */
static int64_t end_of(const struct admin_call *call) {
    const int64_t seconds = arguments_of(call)->seconds;
    if (seconds <= 0) return seconds ? FOR_EVER : 0;
    return world_wall_ms(call->hub->realm.world) + seconds * 1000;
}

static void announce(struct admin_call *call, const struct account *account, const char *kind) {
    const struct sanction_arguments *arguments = arguments_of(call);
    notice_send_all(
        call->hub, account,
        (struct notice){kind, arguments->reason, whole_max(0, arguments->seconds) * 1000});
}

static void send_away(struct admin_call *call, struct account *account, const char *kind) {
    announce(call, account, kind);
    sanctions_expel_visitors(call->hub, account);
    write_integer(&call->result, "closed", hub_expel(call->hub, account, NULL, CLOSE_KICKED, kind));
}

static bool kick(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    send_away(call, account, "kicked");
    return true;
}

static bool set_ban(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    const char *reason = arguments_of(call)->reason;
    free(account->standing.ban_reason);
    account->standing.ban_reason = reason ? memory_copy_text(reason) : NULL;
    account->standing.banned_until_ms = end_of(call);
    standing_save(call->hub->realm.vault, account);
    if (end_of(call)) send_away(call, account, "banned");
    return true;
}

static bool set_mute(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    account->standing.muted_until_ms = end_of(call);
    standing_save(call->hub->realm.vault, account);
    if (end_of(call)) announce(call, account, "muted");
    return true;
}

/* A ban's has to fit in an error's message, in any script. */
enum { REASON_CHARACTERS_MAX = 120 };

#define REASON_FIELD \
    { \
        AT(sanction_arguments, reason), FIELD_TEXT, "The player is told it.", \
            .min = 1, .max = REASON_CHARACTERS_MAX \
    }

static const struct field timed_fields[] = {
    HOLDER_FIELDS,
    {AT(sanction_arguments, seconds), FIELD_WHOLE, "By default, until it is lifted.",
     .absent_is_negative = true, .min = 1, .max = 1e9},
    REASON_FIELD,
    {0},
};

static const struct field closed_result[] = {
    {RESULT("closed"), FIELD_WHOLE, "How many connections.", .required = true}, {0}};

const struct admin_op sanction_ops[] = {
    {.op = {"kick", "Closes an account's connections with 4002. It may log in again.",
            .arguments = FIELDS(HOLDER_FIELDS, REASON_FIELD), .result = closed_result},
     .start = admin_start_on_holder,
     .act = kick},
    {.op = {"ban", "Kicks an account, and refuses its logins with `forbidden`.",
            .arguments = timed_fields, .result = closed_result},
     .start = admin_start_on_holder,
     .act = set_ban},
    {.op = {"unban", "Lifts a ban.", .arguments = FIELDS(HOLDER_FIELDS)},
     .start = admin_start_on_holder,
     .act = set_ban},
    {.op = {"mute", "Refuses the `chat` of all an account's characters.",
            .arguments = timed_fields},
     .start = admin_start_on_holder,
     .act = set_mute},
    {.op = {"unmute", "Lifts a mute.", .arguments = FIELDS(HOLDER_FIELDS)},
     .start = admin_start_on_holder,
     .act = set_mute},
    {.start = NULL},
};
