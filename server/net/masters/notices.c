#include "net/masters/notices.h"

#include "base/json_reader.h"
#include "net/masters/canvass.h"
#include "net/masters/letters.h"

void notice_send(struct connection *connection, struct notice notice) {
    connection_send_event(connection, &(struct event){.kind = EVENT_NOTICE,
                                                      .name = notice.kind,
                                                      .message = notice.text,
                                                      .amount = (double)notice.left_ms});
}

uint32_t notice_send_all(struct hub *hub, const struct account *account, struct notice notice) {
    uint32_t told = 0;
    EACH_POINTER (connection, &hub->connections) {
        if (!connection_account_id(connection) || connection->close_code ||
            (account && !connection_is_of(connection, account)))
            continue;
        notice_send(connection, notice);
        told++;
    }
    return told;
}

struct notice_arguments {
    struct holder holder;
    const char *text;
    int64_t told; /* no field: it is added up here */
};

static struct notice_arguments *arguments_of(struct admin_call *call) {
    return (void *)call->request.arguments;
}

static uint32_t broadcast(struct hub *hub, const char *text) {
    return notice_send_all(hub, NULL, (struct notice){"broadcast", text});
}

void notice_read_broadcast(struct hub *hub, struct sender sender, const json_t *body) {
    const char *text = text_at(body, "text");
    struct buffer members = {0};
    write_integer(&members, "told", text ? broadcast(hub, text) : 0);
    post_answer(hub, sender, buffer_span(&members));
    buffer_free(&members);
}

static void hear_told(struct admin_call *call, const json_t *answer) {
    arguments_of(call)->told += json_integer_value(json_object_get(answer, "told"));
}

static void write_told(struct admin_call *call, int64_t unreached) {
    write_integer(&call->result, "told", arguments_of(call)->told);
    canvass_write_unreached(call, unreached);
}

static void start_broadcast(struct admin_call *call, const void *given) {
    const char *text = ((const struct notice_arguments *)given)->text;
    struct buffer members = {0};
    arguments_of(call)->told = broadcast(call->hub, text);
    write_text(&members, "text", text);
    canvass_start(
        call, (struct question){LETTER_BROADCAST, buffer_span(&members), hear_told, write_told});
    buffer_free(&members);
    admin_finish(call, true, 0);
}

static bool tell(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    write_integer(
        &call->result, "told",
        notice_send_all(call->hub, account, (struct notice){"message", arguments_of(call)->text}));
    return true;
}

#define TOLD_FIELD \
    { RESULT("told"), FIELD_WHOLE, "How many connections.", .required = true }

const struct admin_op notice_ops[] = {
    {.op = {"broadcast",
            "Sends a `notice` to everyone who is logged in, at any node. While the store is "
            "stalled, it reaches this node's alone.",
            .arguments =
                FIELDS({NOTICE_FIELD(notice_arguments, text, "What to say."), .required = true}),
            .result = FIELDS(TOLD_FIELD, UNREACHED_FIELD)},
     .start = start_broadcast,
     .while_stalled = true},
    {.op = {"tell", "Sends a `notice` to one player, if it is logged in.",
            .arguments =
                FIELDS(HOLDER_FIELDS,
                       {NOTICE_FIELD(notice_arguments, text, "What to say."), .required = true}),
            .result = FIELDS(TOLD_FIELD)},
     .start = admin_start_on_holder,
     .act = tell},
    {.start = NULL},
};
