#include "net/hub.h"

#include "base/log.h"
#include "net/admin.h"
#include "net/connection.h"
#include "net/custody/custody.h"
#include "net/dispatch.h"
#include "net/logins/jwt.h"
#include "net/masters/decrees.h"
#include "net/masters/outlook.h"
#include "net/nodes/cluster.h"
#include "net/social/social.h"
#include "save/items.h"

enum { PATIENCE_INTERVAL_MS = 250, SWEEP_INTERVAL_MS = 10000, BACKLOG_PAUSE_MS = 500 };

const struct catalog *hub_catalog(struct hub *hub) {
    const struct content *content = hub->realm.world->content;
    if (!hub->catalog.json.length || hub->catalog.content_hash != content->hash) {
        catalog_free(&hub->catalog);
        hub->catalog = catalog_make(content);
    }
    return &hub->catalog;
}

bool hub_start(struct hub *hub, struct error *error) {
    hub_catalog(hub);
    uv_update_time(hub->loop);
    hub->origin_ms = hub_clock_ms(hub);
    hub->passwords.loop = hub->loop;
    dispatch_add_routes(hub);
    archivist_start(hub);
    metrics_start(hub);
    social_start(hub);
    return jwt_load_keys(&hub->jwt_keys, hub->config, error) && custody_start(hub, error) &&
           webhooks_start(hub, error);
}

void hub_reload(struct hub *hub) {
    struct error error;
    if (!jwt_load_keys(&hub->jwt_keys, hub->config, &error))
        log_error("kept the old keys: %s", error.message);
    reloader_ask(hub);
    webhooks_reload(hub);
}

void hub_free(struct hub *hub) {
    social_free(hub);
    cluster_free(hub);
    custody_free(hub);
    webhooks_free(hub);
    metrics_free(hub);
    admission_free(&hub->admission);
    grants_free(&hub->grant_round);
    jwt_free_keys(hub->jwt_keys);
    catalog_free(&hub->catalog);
    dispatch_free_routes(hub);
    archivist_free(&hub->archivist);
    array_free(&hub->reloader.waiting);
    array_free(&hub->reloader.served);
    array_free(&hub->connections);
    array_free(&hub->gated);
    array_free(&hub->leaving);
    array_free(&hub->admin_calls);
    addresses_free(&hub->addresses);
    array_free(&hub->passwords.waiting);
    arena_free(&hub->arena);
    buffer_free(&hub->result);
    buffer_free(&hub->reply);
    buffer_free(&hub->wire);
}

void hub_catch_up(struct hub *hub) {
    const int64_t clock_ms = hub_clock_ms(hub);
    const bool was_stalled = hub->is_stalled;
    hub->is_stalled =
        !cluster_check_lease(hub) || hub->is_stopping || vault_is_stalled(hub->realm.vault);
    if (hub->is_stalled || was_stalled) hub->origin_ms = clock_ms - hub->realm.world->now_ms;
    hub->is_behind =
        !hub->is_stalled &&
        !realm_advance(&hub->realm, hub->config->clock == CLOCK_MANUAL ? hub->manual_ms
                                                                       : clock_ms - hub->origin_ms);
}

bool hub_check_running(const struct hub *hub, struct error *error) {
    if (hub->is_stopping) return refuse(error, ERROR_STORAGE_UNAVAILABLE, "the server is stopping");
    return !hub->is_stalled || refuse(error, ERROR_STORAGE_UNAVAILABLE,
                                      "the server cannot save just now; nothing was changed");
}

uint32_t hub_expel(struct hub *hub, struct account *account, const struct connection *spared,
                   enum close_code code, const char *reason) {
    uint32_t closed = 0;
    EACH_POINTER (connection, &hub->connections) {
        if (!connection_is_of(connection, account) || connection == spared) continue;
        closed += !connection->close_code;
        connection_leave_world(connection);
        connection_close(connection, code, reason);
    }
    EACH_POINTER (character, &account->characters) {
        if (character->lingers) realm_leave(&hub->realm, character, NULL);
    }
    return closed;
}

static bool is_due(int64_t *due_ms, int64_t clock_ms, int64_t interval_ms) {
    if (clock_ms < *due_ms) return false;
    *due_ms = clock_ms + interval_ms;
    return true;
}

/* At the usual pace, a busy world would add entries faster than they are folded. */
static void on_folded(void *context, const struct job *job) {
    struct hub *hub = context;
    if (job->ok && job->number == FOLD_ROWS_MAX)
        hub->sweep_due_ms = hub_clock_ms(hub) + BACKLOG_PAUSE_MS;
    if (!job->ok) log_debug("could not fold the ledger: %s", job->error.message);
}

void hub_tick(struct hub *hub, int64_t wall_ms) {
    const int64_t clock_ms = hub_clock_ms(hub);
    struct vault *vault = hub->realm.vault;
    hub_catch_up(hub);
    if (hub->config->clock == CLOCK_REAL && !hub->is_behind) realm_set_wall(&hub->realm, wall_ms);
    admission_tick(hub);
    decrees_tick(hub);
    grants_tick(hub);
    outlook_tick(hub);
    social_tick(hub);
    vault_save_drift(vault, clock_ms);
    recorder_tick(&hub->recorder, &hub->realm, clock_ms);
    reloader_tick(hub);
    archivist_tick(hub);
    webhooks_tick(hub);
    metrics_tick(hub);
    if ((hub->is_stalled || hub->gated.count) &&
        is_due(&hub->patience_due_ms, clock_ms, PATIENCE_INTERVAL_MS)) {
        EACH_POINTER (connection, &hub->connections) connection_check_patience(connection);
    }
    if (!is_due(&hub->sweep_due_ms, clock_ms, SWEEP_INTERVAL_MS)) return;
    addresses_forget_idle(&hub->addresses, clock_ms);
    if (hub->is_stalled) return;
    const int64_t audited_ms = hub->config->live.audit_days * DAY_MS;
    vault_sweep_expired(vault, audited_ms ? world_wall_ms(hub->realm.world) - audited_ms : 0);
    const int64_t kept_ms = hub->config->live.ledger_days * DAY_MS;
    if (kept_ms)
        vault_ask(vault,
                  (struct job){JOB_FOLD, .wall_ms = world_wall_ms(hub->realm.world) - kept_ms},
                  on_folded, hub);
}

static void open_gates(struct hub *hub) {
    if (hub->seen_commit == hub->realm.vault->committed) return;
    hub->seen_commit = hub->realm.vault->committed;
    const uint32_t count = hub->gated.count;
    hub->gated.count = 0;
    /* Each may list itself again, but never past the entry in hand. */
    for (uint32_t i = 0; i < count; i++) {
        struct connection *connection = hub->gated.at[i];
        connection->is_gated = false;
        connection_drain(connection);
    }
}

void hub_detach_leaving(struct hub *hub) {
    while (hub->leaving.count) connection_detach(hub->leaving.at[--hub->leaving.count]);
}

void hub_after_turn(struct hub *hub) {
    if (hub->is_behind) {
        views_tick(&hub->realm.views); /* or a long way to go would pile up in the logs */
        hub_catch_up(hub);
    }
    do {
        hub_detach_leaving(hub);
        cluster_review(hub);
        social_post(hub);
        vault_pump(hub->realm.vault, hub_clock_ms(hub));
        metrics_time_commits(hub);
        open_gates(hub);
        custody_review(hub);
        admin_review(hub);
    } while (hub->leaving.count || cluster_has_work(hub));
}

void hub_stop(struct hub *hub) {
    hub_catch_up(hub);
    realm_call_off_battles(&hub->realm);
    hub->is_stopping = hub->is_stalled = true;
    hub->is_behind = false;
    passwords_cancel_waiting(&hub->passwords);
    reloader_cancel_waiting(hub);
    archivist_cancel_waiting(hub);
    custody_stop(hub);
    realm_end_lingering(&hub->realm);
    if (hub->config->clock == CLOCK_MANUAL) vault_save_time(hub->realm.vault);
    views_tick(&hub->realm.views);
    EACH_POINTER (connection, &hub->connections)
        connection_close(connection, CLOSE_RESTARTING, "the server is restarting");
    hub_after_turn(hub);
}
