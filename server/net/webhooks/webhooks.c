#include "net/webhooks/webhooks.h"

#include <inttypes.h>
#include <time.h>

#include "base/log.h"
#include "net/webhooks/envelope.h"
#include "net/webhooks/sender.h"

enum { MUTE_MS = 60000 };

static bool may_log(const struct hub *hub, int64_t *muted_ms) {
    if (hub_clock_ms(hub) < *muted_ms) return false;
    *muted_ms = hub_clock_ms(hub) + MUTE_MS;
    return true;
}

void webhooks_post(struct webhooks *webhooks, struct delivery *delivery, const char *body) {
    const struct label label = envelope_label(body);
    const int64_t time_s = time(NULL); /* receivers compare it with their own clock */
    struct buffer signature = {0};
    buffer_add_text(&signature, "webhook-signature: ");
    secrets_sign(&webhooks->secrets, label.id, time_s, body, &signature);
    struct parcel *parcel = memory_new(1, sizeof *parcel);
    *parcel = (struct parcel){.owner = delivery, .body = body};
    array_push(&parcel->headers, memory_copy_text("content-type: application/json"));
    array_push(&parcel->headers, memory_format("webhook-id: %s", label.id));
    array_push(&parcel->headers, memory_format("webhook-timestamp: %" PRId64, time_s));
    array_push(&parcel->headers, buffer_text(&signature));
    courier_send(webhooks->courier, parcel);
}

void webhooks_tick(struct hub *hub) {
    struct webhooks *webhooks = hub->webhooks;
    if (!webhooks || hub->is_stopping) return;
    orphans_tick(hub);
    for (struct delivery *next = NULL; (next = outbox_next(&webhooks->outbox, hub_clock_ms(hub)));)
        webhooks_post(webhooks, next, next->body);
}

static void settle(struct hub *hub, const struct parcel *outcome) {
    struct webhooks *webhooks = hub->webhooks;
    const char *origin = courier_origin(webhooks->courier);
    const struct label label = envelope_label(outcome->body);
    const bool is_lost =
        !outbox_settle(&webhooks->outbox, outcome->owner, outcome, hub_clock_ms(hub));
    if (parcel_has_arrived(outcome)) {
        webhooks->delivered_ms = world_wall_ms(hub->realm.world);
        if (webhooks->owes_recovery) log_info("webhooks are reaching %s again", origin);
        webhooks->owes_recovery = false;
        return;
    }
    webhooks->failed_ms = world_wall_ms(hub->realm.world);
    memcpy(webhooks->failure, outcome->cause, sizeof webhooks->failure);
    if (is_lost && may_log(hub, &webhooks->giving_up_muted_ms)) {
        log_error("gave up on the webhook %s (%s) to %s: %s", label.id, label.type, origin,
                  outcome->cause);
    } else if (!is_lost && may_log(hub, &webhooks->failure_muted_ms)) {
        log_warning("the webhook %s (%s) to %s failed, and will be tried again: %s; %" PRId64
                    " waiting",
                    label.id, label.type, origin, outcome->cause, webhooks->outbox.counts.waiting);
        webhooks->owes_recovery = true;
    }
}

static void on_parcel_back(uv_async_t *async) {
    struct hub *hub = async->data;
    for (struct parcel *parcel = NULL; (parcel = courier_take(hub->webhooks->courier));) {
        if (parcel->owner) settle(hub, parcel);
        else webhooks_end_test(hub->webhooks, parcel);
        parcel_free(parcel);
    }
    webhooks_tick(hub);
}

static void wake(void *async) {
    uv_async_send(async);
}

static bool read_settings(struct webhooks *webhooks, const struct config *config,
                          struct error *error) {
    if (!config->webhook_secret_file)
        return refuse(error, ERROR_BAD_REQUEST, "webhook.url needs webhook.secret_file");
    if (!subscriptions_read(&webhooks->subscriptions, config->webhook_events, error))
        return refuse(error, error->code, "webhook.events: %s", error->message);
    return secrets_read(&webhooks->secrets, config->webhook_secret_file, error);
}

bool webhooks_start(struct hub *hub, struct error *error) {
    const struct config *config = hub->config;
    if (!config->webhook_url) return true;
    struct webhooks *webhooks = hub->webhooks = memory_new(1, sizeof *webhooks);
    webhooks->outbox = (struct outbox){hub->realm.vault, config->webhook_backlog_mb << 20U};
    uv_async_init(hub->loop, &webhooks->parcel_back, on_parcel_back);
    webhooks->parcel_back.data = hub;
    if (!read_settings(webhooks, config, error)) return false;
    webhooks->courier = courier_start(config->webhook_url, config->webhook_ca_file, wake,
                                      &webhooks->parcel_back, error);
    if (!webhooks->courier || !outbox_load(&webhooks->outbox, error)) return false;
    hub->realm.observe = webhooks_observe;
    hub->realm.observer = hub;
    log_info("webhooks go to %s; %" PRId64 " waiting", courier_origin(webhooks->courier),
             webhooks->outbox.counts.waiting);
    return true;
}

void webhooks_reload(struct hub *hub) {
    struct error error;
    if (!hub->webhooks) return;
    if (secrets_read(&hub->webhooks->secrets, hub->config->webhook_secret_file, &error))
        log_info("read webhook.secret_file again");
    else log_error("kept the webhook secrets as they were: %s", error.message);
}

static struct buffer *begin(struct hub *hub, const char *type) {
    struct webhooks *webhooks = hub->webhooks;
    if (!webhooks || !subscriptions_include(&webhooks->subscriptions, type)) return NULL;
    envelope_open(&webhooks->draft, type, world_wall_ms(hub->realm.world));
    return &webhooks->draft;
}

struct buffer *webhook_begin(struct hub *hub, enum webhook_event event) {
    return begin(hub, webhook_types[event]);
}

struct buffer *webhook_begin_custom(struct hub *hub, const char *name) {
    struct label label;
    snprintf(label.type, sizeof label.type, CUSTOM_GROUP "%s", name);
    return begin(hub, label.type);
}

void webhook_finish(struct hub *hub) {
    struct webhooks *webhooks = hub->webhooks;
    if (!outbox_add(&webhooks->outbox, envelope_close(&webhooks->draft),
                    world_wall_ms(hub->realm.world)) &&
        may_log(hub, &webhooks->fullness_muted_ms))
        log_error("new webhooks are being dropped: the %" PRId64
                  " that wait fill webhook.backlog_mb",
                  webhooks->outbox.counts.waiting);
}

struct webhook_counts webhooks_count(const struct hub *hub) {
    return hub->webhooks ? hub->webhooks->outbox.counts : (struct webhook_counts){0};
}

/* What is on its way stays in the database, and is sent again after the restart. */
void webhooks_close(struct hub *hub) {
    struct webhooks *webhooks = hub->webhooks;
    if (!webhooks) return;
    if (webhooks->courier) courier_stop(webhooks->courier);
    webhooks->courier = NULL;
    if (webhooks->test) webhooks_end_test(webhooks, NULL);
    uv_close((uv_handle_t *)&webhooks->parcel_back, NULL);
}

void webhooks_free(struct hub *hub) {
    struct webhooks *webhooks = hub->webhooks;
    if (!webhooks) return;
    subscriptions_free(&webhooks->subscriptions);
    orphans_free(&webhooks->orphans);
    outbox_free(&webhooks->outbox);
    buffer_free(&webhooks->draft);
    buffer_free(&webhooks->test_body);
    free(webhooks);
    hub->webhooks = NULL;
}
