/* What the files of this folder share. The hub has one only if webhook.url is set. */
#pragma once

#include "net/hub.h"
#include "net/webhooks/orphans.h"
#include "net/webhooks/outbox.h"
#include "net/webhooks/signing.h"

struct webhooks {
    struct secrets secrets;
    struct subscriptions subscriptions;
    struct outbox outbox;
    struct orphans orphans;
    struct courier *courier;
    uv_async_t parcel_back;
    struct buffer draft; /* between webhook_begin and webhook_finish */

    struct admin_call *test; /* the one that waits for the backend, if any */
    struct buffer test_body;

    /* In wall time; 0 for never. */
    int64_t delivered_ms, failed_ms;
    char failure[CAUSE_BYTES];

    /* Each kind of trouble is logged at most once in a while. On the hub's clock. */
    int64_t failure_muted_ms, giving_up_muted_ms, fullness_muted_ms;
    bool owes_recovery; /* the log's last word is of a failure */
};

/* Signs it, and hands it to the courier. `delivery` is NULL for the test. */
void webhooks_post(struct webhooks *webhooks, struct delivery *delivery, const char *body);
/* Answers the operator. `outcome` is NULL if the server stopped first. */
void webhooks_end_test(struct webhooks *webhooks, const struct parcel *outcome);
/* For realm.observe, with the hub as its context. */
void webhooks_observe(void *context, const struct world *world);
