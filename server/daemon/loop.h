/* The event loop that joins the network, the game and the store. */
#pragma once

#include "base/clock.h"
#include "daemon/rounds.h"
#include "net/edge/listeners.h"

struct server {
    const struct config_source *source;
    struct config config;
    uv_loop_t loop;
    struct hub hub;
    struct listeners listeners;

    uv_timer_t tick;
    struct rounds rounds;
    uv_prepare_t before_wait;
    uv_idle_t backlog;
    uv_async_t store_done;
    uv_signal_t signals[3];
    int64_t watchdog_interval_ms, watchdog_due_ms;
    int64_t saving_deadline_ms, closing_deadline_ms; /* 0 until it is stopping */
    int64_t settling_deadline_ms; /* of a node that is taking its zones, or handing them over */
    void (*announce)(struct server *server); /* NULL once it has said that it is ready */
    bool all_saved;
    bool is_leaving;   /* a signal has come to stop it */
    bool is_reloading; /* as systemd was last told */
};

/* Until loop_init, SIGTERM and SIGINT exit 0 at once, and a SIGHUP waits for the loop. */
void loop_catch_early_signals(void);
/* Before the realm is opened, because its store wakes the loop. */
void loop_init(struct server *server);
/* For realm_options. */
void loop_wake(void *context);
/* Until a signal has come, and all is saved or has had its time; or the node is struck off. */
void loop_run(struct server *server);
/* Closes the listeners and the realm too. */
void loop_close(struct server *server);
