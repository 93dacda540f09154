/* The operator's ops on webhooks. */
#include "net/admin.h"
#include "net/webhooks/envelope.h"
#include "net/webhooks/sender.h"

/* NULL, with the call finished, if they are off. */
static struct webhooks *webhooks_of(struct admin_call *call) {
    if (!call->hub->webhooks)
        admin_finish(call,
                     refuse(&call->error, ERROR_WRONG_STATE,
                            "webhooks are off, since webhook.url is not set"),
                     0);
    return call->hub->webhooks;
}

static void start_status(struct admin_call *call, const void *given) {
    (void)given;
    const struct webhooks *webhooks = webhooks_of(call);
    if (!webhooks) return;
    const struct outbox *outbox = &webhooks->outbox;
    struct buffer *out = &call->result;
    write_text(out, "backend", courier_origin(webhooks->courier));
    write_integer(out, "waiting", outbox->counts.waiting);
    write_integer(out, "bytes", outbox->bytes);
    if (outbox->counts.waiting) write_integer(out, "oldest", outbox_oldest_ms(outbox));
    write_integer(out, "delivered", outbox->counts.delivered);
    write_integer(out, "failed_tries", outbox->counts.failed_tries);
    write_integer(out, "given_up", outbox->counts.given_up);
    if (webhooks->delivered_ms) write_integer(out, "last_delivered", webhooks->delivered_ms);
    if (webhooks->failed_ms) write_integer(out, "last_failed", webhooks->failed_ms);
    if (webhooks->failed_ms) write_text(out, "cause", webhooks->failure);
    admin_finish(call, true, 0);
}

static void start_test(struct admin_call *call, const void *given) {
    (void)given;
    struct webhooks *webhooks = webhooks_of(call);
    if (!webhooks) return;
    if (webhooks->test) {
        admin_finish(
            call,
            refuse(&call->error, ERROR_RATE_LIMITED, "another test is waiting for the backend"), 0);
        return;
    }
    webhooks->test = call;
    envelope_open(&webhooks->test_body, "webhook.test", world_wall_ms(call->hub->realm.world));
    webhooks_post(webhooks, NULL, envelope_close(&webhooks->test_body));
}

void webhooks_end_test(struct webhooks *webhooks, const struct parcel *outcome) {
    struct admin_call *call = webhooks->test;
    const bool ok = outcome && parcel_has_arrived(outcome);
    webhooks->test = NULL;
    if (ok) {
        const struct label label = envelope_label(outcome->body);
        write_text(&call->result, "id", label.id);
        write_integer(&call->result, "status", outcome->status);
    } else if (outcome) {
        error_set(&call->error, ERROR_WRONG_STATE, NULL, "the test to %s failed: %s",
                  courier_origin(webhooks->courier), outcome->cause);
    } else {
        error_set(&call->error, ERROR_STORAGE_UNAVAILABLE, NULL, "the server is stopping");
    }
    admin_finish(call, ok, 0);
}

static void start_retry(struct admin_call *call, const void *given) {
    (void)given;
    struct webhooks *webhooks = webhooks_of(call);
    if (!webhooks) return;
    outbox_hasten(&webhooks->outbox, hub_clock_ms(call->hub));
    write_integer(&call->result, "waiting", webhooks->outbox.counts.waiting);
    admin_finish(call, true, 0);
}

struct discard_arguments {
    const char *events;
};

static void start_discard(struct admin_call *call, const void *given) {
    struct webhooks *webhooks = webhooks_of(call);
    if (!webhooks) return;
    struct subscriptions types;
    const bool ok = subscriptions_read(&types, ((const struct discard_arguments *)given)->events,
                                       &call->error) ||
                    refuse(&call->error, ERROR_BAD_REQUEST, "events: %s", call->error.message);
    if (ok) {
        const int64_t count = outbox_discard(&webhooks->outbox, &types, hub_clock_ms(call->hub));
        write_integer(&call->result, "discarded", count);
        write_bool(&call->result, "more", count == DISCARDS_MAX);
    }
    subscriptions_free(&types);
    admin_finish(call, ok, ok ? vault_latest_gate(call->hub->realm.vault) : 0);
}

const struct admin_op webhook_ops[] = {
    {.op = {"webhook.status",
            "Says how this node's webhooks are doing. Counts are from start-up, and times are "
            "milliseconds "
            "since 1970.",
            .result = FIELDS(
                {RESULT("backend"), FIELD_TEXT, "The scheme, host and port of `webhook.url`.",
                 .required = true},
                {RESULT("waiting"), FIELD_WHOLE, "How many have yet to arrive.", .required = true},
                {RESULT("bytes"), FIELD_WHOLE, "Their size; see `webhook.backlog_mb`.",
                 .required = true},
                {RESULT("oldest"), FIELD_WHOLE, "When the oldest of them was made."},
                {RESULT("delivered"), FIELD_WHOLE, "How many have arrived.", .required = true},
                {RESULT("failed_tries"), FIELD_WHOLE, "How many tries have failed.",
                 .required = true},
                {RESULT("given_up"), FIELD_WHOLE,
                 "How many were too old, found no room or were discarded.", .required = true},
                {RESULT("last_delivered"), FIELD_WHOLE, "When one last arrived."},
                {RESULT("last_failed"), FIELD_WHOLE, "When a try last failed."},
                {RESULT("cause"), FIELD_TEXT, "Why that one did."})},
     .start = start_status,
     .while_stalled = true,
     .only_looks = true},
    {.op = {"webhook.test",
            "Sends the backend a signed `webhook.test` now, once, and waits for its answer. A "
            "failure is `wrong_state`, with the cause.",
            .result = FIELDS({RESULT("id"), FIELD_TEXT, "Its `webhook-id`.", .required = true},
                             {RESULT("status"), FIELD_WHOLE, "The HTTP status of the answer.",
                              .required = true})},
     .start = start_test,
     .while_stalled = true,
     .only_looks = true},
    {.op = {"webhook.retry", "Tries the waiting webhooks now, without waiting out their delays.",
            .result = FIELDS({RESULT("waiting"), FIELD_WHOLE, "How many.", .required = true})},
     .start = start_retry,
     .while_stalled = true},
    {.op = {"webhook.discard",
            "Gives up on as many as 10,000 waiting webhooks. Any that are on their way are kept.",
            .arguments = FIELDS({AT(discard_arguments, events), FIELD_TEXT,
                                 "Their types, as in `webhook.events`.", .required = true, .min = 1,
                                 .max = 1000}),
            .result = FIELDS({RESULT("discarded"), FIELD_WHOLE, "How many.", .required = true},
                             {RESULT("more"), FIELD_BOOL, "There may be more; call it again.",
                              .required = true})},
     .start = start_discard},
    {.start = NULL},
};
