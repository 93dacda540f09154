#include "daemon/loop.h"

#include <sys/resource.h>
#include <unistd.h>

#include "daemon/systemd.h"
#include "net/admin.h"
#include "net/nodes/cluster.h"

enum { STOP_SAVING_MS_MAX = 10000, STOP_CLOSING_MS = 1000, STOP_MS_PER_CONNECTION = 2 };
enum { SETTLING_MS_MAX = 5000 };

/* Whether or not the new files were taken: the server goes on either way, and the log says which.
 */
static void announce_end_of_reload(struct server *server) {
    if (!server->is_reloading || server->hub.reloader.is_busy || server->hub.is_stopping) return;
    server->is_reloading = false;
    systemd_notify("READY=1");
}

static void on_tick(uv_timer_t *timer) {
    struct server *server = timer->loop->data;
    hub_tick(&server->hub, wall_clock_ms());
    rounds_tick(&server->rounds);
    listeners_tick(&server->listeners);
    announce_end_of_reload(server);
    /* A failing disk does not starve the watchdog: a restart would only lose what is waiting for
     * it. */
    if (!server->watchdog_interval_ms || hub_clock_ms(&server->hub) < server->watchdog_due_ms)
        return;
    server->watchdog_due_ms = hub_clock_ms(&server->hub) + server->watchdog_interval_ms;
    systemd_notify("WATCHDOG=1");
}

/* The work is done in on_before_wait; these two only keep the loop from sleeping. */
static void on_backlog(uv_idle_t *idle) {
    (void)idle;
}

static void on_store_done(uv_async_t *async) {
    (void)async;
}

void loop_wake(void *context) {
    uv_async_send(&((struct server *)context)->store_done);
}

static bool has_stopped(struct server *server) {
    const struct hub *hub = &server->hub;
    const int64_t clock_ms = hub_clock_ms(hub);
    server->all_saved = cluster_is_struck_off(hub) ||
                        hub->realm.vault->committed == vault_latest_gate(hub->realm.vault);
    if (!server->all_saved) return clock_ms >= server->saving_deadline_ms;
    /* Their threads would hold up the exit anyway, so their callers may as well be answered. The
     * audit entries that follow then have the full time to be saved. */
    if (hub->archivist.served.count || hub->reloader.served.count) {
        server->saving_deadline_ms = clock_ms + STOP_SAVING_MS_MAX;
        return false;
    }
    /* A crowd takes longer to be told why it is closed. */
    if (!server->closing_deadline_ms)
        server->closing_deadline_ms =
            clock_ms + STOP_CLOSING_MS + (int64_t)hub->connections.count * STOP_MS_PER_CONNECTION;
    return (!hub->connections.count && !hub->admin_calls.count && !hub->admin_responses) ||
           clock_ms >= server->closing_deadline_ms;
}

static void stop(struct server *server) {
    server->saving_deadline_ms = hub_clock_ms(&server->hub) + STOP_SAVING_MS_MAX;
    listeners_stop_accepting(&server->listeners);
    hub_stop(&server->hub);
}

/* A node takes its zones before it says that it is ready, and hands them over before it stops. */
static void follow_cluster(struct server *server) {
    struct hub *hub = &server->hub;
    if (hub->is_stopping) return;
    const bool has_settled =
        cluster_is_settled(hub) || hub_clock_ms(hub) >= server->settling_deadline_ms;
    if (cluster_is_struck_off(hub) || (server->is_leaving && (has_settled || hub->is_stalled))) {
        stop(server);
    } else if (server->announce && has_settled) {
        server->announce(server);
        server->announce = NULL;
    }
}

static void on_before_wait(uv_prepare_t *prepare) {
    struct server *server = prepare->loop->data;
    hub_after_turn(&server->hub);
    follow_cluster(server);
    if (server->hub.is_behind) uv_idle_start(&server->backlog, on_backlog);
    else uv_idle_stop(&server->backlog);
    if (server->hub.is_stopping && has_stopped(server)) uv_stop(&server->loop);
}

/* The limit on open files was fitted at start-up, and libwebsockets sized its tables by it. */
static void warn_if_out_of_reach(int64_t connections) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < (rlim_t)connections)
        log_warning("until a restart this process may open only %llu files, which is fewer than "
                    "limits.connections",
                    (unsigned long long)limit.rlim_cur);
}

static void reload(struct server *server) {
    struct config fresh;
    struct error error;
    const bool is_sound = config_load(&fresh, server->source, &error);
    tls_reload(&server->listeners.tls, is_sound ? &fresh : NULL);
    if (is_sound) {
        server->config.live = fresh.live;
        log_set_level(fresh.live.log_level);
        log_set_format(fresh.live.log_format);
        warn_if_out_of_reach(fresh.live.connections);
        log_info("reloaded the settings under [audit], [ledger], [limits], [log] and [tls], "
                 "auth.session_days, and "
                 "server.origins, playground and trusted_proxies; the others need a restart");
    } else {
        log_error("kept the settings as they were: %s", error.message);
    }
    config_free(&fresh);
    hub_reload(&server->hub);
}

static void on_signal(uv_signal_t *handle, int number) {
    struct server *server = handle->loop->data;
    if (server->is_leaving) return;
    if (number == SIGHUP) {
        if (server->hub.is_stopping) return;
        server->is_reloading = true;
        systemd_notify_reloading();
        reload(server);
        return;
    }
    log_info("stopping");
    systemd_notify("STOPPING=1");
    server->is_leaving = true;
    server->settling_deadline_ms = hub_clock_ms(&server->hub) + SETTLING_MS_MAX;
    cluster_leave(&server->hub);
    follow_cluster(server);
}

static void mask_hangup(int how) {
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    pthread_sigmask(how, &hangup, NULL);
}

/* Nothing is waiting to be saved yet, and the database is made to survive a sudden end. */
static void on_early_stop(int number) {
    (void)number;
    _exit(0);
}

void loop_catch_early_signals(void) {
    signal(SIGTERM, on_early_stop);
    signal(SIGINT, on_early_stop);
    mask_hangup(SIG_SETMASK);
}

void loop_init(struct server *server) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
    uv_loop_init(&server->loop);
    server->loop.data = server;
    uv_timer_init(&server->loop, &server->tick);
    server->rounds = (struct rounds){.hub = &server->hub};
    uv_idle_init(&server->loop, &server->rounds.turn);
    uv_prepare_init(&server->loop, &server->before_wait);
    uv_idle_init(&server->loop, &server->backlog);
    uv_async_init(&server->loop, &server->store_done, on_store_done);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, numbers[i]);
    }
    mask_hangup(SIG_UNBLOCK);
}

void loop_run(struct server *server) {
    server->watchdog_interval_ms = systemd_watchdog_interval_ms();
    server->settling_deadline_ms = hub_clock_ms(&server->hub) + SETTLING_MS_MAX;
    uv_timer_start(&server->tick, on_tick, TICK_MS, TICK_MS);
    uv_prepare_start(&server->before_wait, on_before_wait);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    if (server->all_saved) return;
    /* The store's thread may be stuck in the kernel, so there is no orderly way out. */
    log_error("could not save everything before stopping; nothing that was acknowledged is lost");
    _exit(1);
}

void loop_close(struct server *server) {
    struct hub *hub = &server->hub;
    hub->is_stopping = hub->is_stalled = true;
    uv_timer_stop(&server->tick);
    uv_idle_stop(&server->rounds.turn);
    uv_prepare_stop(&server->before_wait);
    uv_idle_stop(&server->backlog);
    uv_unref((uv_handle_t *)&server->store_done);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++)
        uv_unref((uv_handle_t *)&server->signals[i]);
    webhooks_close(hub);
    listeners_close(&server->listeners);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    listeners_free(&server->listeners);
    cluster_stop(hub);
    recorder_close(&hub->recorder, &hub->realm);
    realm_close(&hub->realm);
    admin_abandon(hub);
    hub_free(hub);

    uv_close((uv_handle_t *)&server->tick, NULL);
    uv_close((uv_handle_t *)&server->rounds.turn, NULL);
    uv_close((uv_handle_t *)&server->before_wait, NULL);
    uv_close((uv_handle_t *)&server->backlog, NULL);
    uv_close((uv_handle_t *)&server->store_done, NULL);
    /* Closing a signal's handle restores its default, and a second Ctrl-C should not spoil the
     * exit. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (size_t i = 0; i < COUNT_OF(server->signals); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
}
