#include "net/masters/notices.h"

#include "net/admin.h"
#include "protocol/patch.h"

void notice_send(struct connection *connection, struct notice notice) {
    struct realm *realm = &connection->hub->realm;
    realm->scratch.length = 0;
    event_write(&realm->scratch, &(struct event){.kind = EVENT_NOTICE,
                                                 .name = notice.kind,
                                                 .message = notice.text,
                                                 .amount = (double)notice.left_ms});
    frame_send(
        &connection->outlet,
        &(struct message){.time_ms = realm->world->now_ms, .events = buffer_span(&realm->scratch)},
        &realm->views.frame);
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
};

static void start_broadcast(struct admin_call *call, const void *given) {
    const struct notice notice = {"broadcast", ((const struct notice_arguments *)given)->text};
    write_integer(&call->result, "told", notice_send_all(call->hub, NULL, notice));
    admin_finish(call, true, 0);
}

static bool tell(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    const struct notice_arguments *arguments = (const void *)call->request.arguments;
    write_integer(&call->result, "told",
                  notice_send_all(call->hub, account, (struct notice){"message", arguments->text}));
    return true;
}

static const struct field told_result[] = {
    {RESULT("told"), FIELD_WHOLE, "How many connections.", .required = true}, {0}};

const struct admin_op notice_ops[] = {
    {.op = {"broadcast",
            "Sends a `notice` to everyone who is logged in. It works while the store is stalled.",
            .arguments =
                FIELDS({NOTICE_FIELD(notice_arguments, text, "What to say."), .required = true}),
            .result = told_result},
     .start = start_broadcast,
     .while_stalled = true},
    {.op = {"tell", "Sends a `notice` to one player, if it is logged in.",
            .arguments =
                FIELDS(HOLDER_FIELDS,
                       {NOTICE_FIELD(notice_arguments, text, "What to say."), .required = true}),
            .result = told_result},
     .start = admin_start_on_holder,
     .act = tell},
    {.start = NULL},
};
