#include "net/masters/forwarding.h"

#include <inttypes.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "net/masters/letters.h"

bool forwarding_refuse(struct admin_call *call, uint64_t node) {
    return refuse_with(&call->error, ERROR_REDIRECT, DETAILS(NUMBER_DETAIL("node", node)),
                       "another node serves this");
}

static void read_error(struct admin_call *call, const json_t *given) {
    struct detail details[ERROR_DETAILS_MAX + 1] = {0};
    uint32_t count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    EACH_MEMBER (json_object_get(given, "details"), key, value) {
        if (count < ERROR_DETAILS_MAX)
            details[count++] = (struct detail){arena_copy_text(&call->arena, key),
                                               json_string_value(value), json_number_value(value)};
    }
    const char *name = text_at(given, "code");
    const char *message = text_at(given, "message");
    enum error_code code = ERROR_WRONG_STATE; /* for one that only a newer questd knows */
    for (enum error_code each = 0; name && each < ERROR_CODE_COUNT; each++) {
        if (text_equal(error_specs[each].name, name)) code = each;
    }
    error_set(&call->error, code, details, "%s", message ? message : "");
}

/* An answer is in the same commit as its change, and a node's last letters are read before it is
 * given up. So if one has gone without answering, it has changed nothing. A wait that has run out
 * proves nothing, but then the key shows what was done. */
static void on_silence(struct admin_call *call) {
    const struct hub *hub = call->hub;
    const bool has_gone = !cluster_find_node(hub, cluster_holder_of(&call->error));
    const bool did_nothing =
        call->op->only_looks || (has_gone && !call->answer_lags && !hub->is_stopping &&
                                 hub_clock_ms(hub) - call->forwarded_ms < cluster_patience_ms(hub));
    call->is_in_doubt |= !did_nothing;
    if (has_gone && (did_nothing || call->request.key)) {
        admin_dispatch(call);
        return;
    }
    call->was_served_elsewhere = true;
    admin_finish(call,
                 refuse(&call->error, ERROR_STORAGE_UNAVAILABLE,
                        "the node that serves this did not answer; try again"),
                 0);
}

static void on_answer(void *context, const json_t *answer) {
    struct admin_call *call = context;
    const char *result = text_at(answer, "result");
    const json_t *error = json_object_get(answer, "error");
    call->result.length = 0;
    if (!result && !error) {
        on_silence(call);
        return;
    }
    if (error) read_error(call, error);
    else buffer_add_text(&call->result, result);
    if (error && cluster_holder_of(&call->error)) {
        admin_dispatch(call); /* it has moved meanwhile, perhaps to here */
        return;
    }
    if (!error && call->made_password) write_text(&call->result, "password", call->made_password);
    call->was_served_elsewhere = true;
    admin_finish(call, !error, 0);
}

/* A letter is a row, so a password goes as its hash. */
static void write_body(struct buffer *out, const struct admin_call *call) {
    json_t *body = json_deep_copy(call->request.body);
    if (json_object_get(body, "password"))
        json_object_set_new(body, "password", json_string("(sent as a hash)"));
    char *text = json_dumps(body, JSON_COMPACT);
    write_text(out, "body", text);
    free(text);
    json_decref(body);
    if (call->password_hash) write_text(out, "password_hash", call->password_hash);
}

bool forwarding_send(struct admin_call *call) {
    const uint64_t node = cluster_holder_of(&call->error);
    if (!hub_check_running(call->hub, &call->error)) return false;
    if (++call->forwardings > FORWARDINGS_MAX)
        return refuse(&call->error, ERROR_STORAGE_UNAVAILABLE,
                      "it keeps moving between nodes; nothing was changed");
    struct buffer members = {0};
    write_text(&members, "op", call->op->op.name);
    write_body(&members, call);
    write_text(&members, "address", call->address);
    if (call->operator) write_text(&members, "operator", call->operator);
    call->forwarded_ms = hub_clock_ms(call->hub);
    post_ask(call->hub, node, LETTER_ADMIN_CALL, buffer_span(&members), on_answer, call);
    buffer_free(&members);
    return true;
}

void forwarding_read(struct hub *hub, struct sender sender, const json_t *body) {
    const char *op = text_at(body, "op");
    const char *text = text_at(body, "body");
    const char *address = text_at(body, "address");
    const char *hash = text_at(body, "password_hash");
    struct admin_call *call = admin_new(hub, address ? address : "", text_at(body, "operator"));
    call->sender = sender;
    call->password_hash = hash ? arena_copy_text(&call->arena, hash) : NULL;
    admin_start(call, op ? op : "", text_span(text ? text : ""));
}

/* The letter is in the same commit as the change, or a later one. */
void forwarding_answer(struct admin_call *call) {
    if (!call->sender.node || call->canvass) return;
    struct buffer members = {0};
    if (call->ok) write_text(&members, "result", buffer_text(&call->result));
    const bool ok = call->ok && (members.length < LETTER_BYTES_MAX / 2 ||
                                 refuse(&call->error, ERROR_LIMIT_REACHED,
                                        "it was done, but the result is too long to pass between "
                                        "nodes; call the node whose epoch is %" PRIu64,
                                        cluster_epoch(call->hub)));
    if (!ok) {
        members.length = 0;
        write_object(&members, "error");
        error_write_members(&members, &call->error);
        write_object_end(&members);
    }
    post_answer(call->hub, call->sender, buffer_span(&members));
    buffer_free(&members);
}
