/* The server as the network sees it: its connections, its clock, and the realm behind them. */
#pragma once

#include <uv.h>

#include "config/config.h"
#include "content/catalog.h"
#include "net/archivist.h"
#include "net/edge/addresses.h"
#include "net/masters/admission.h"
#include "net/masters/grants.h"
#include "net/metrics/metrics.h"
#include "net/passwords.h"
#include "net/realm.h"
#include "net/recorder.h"
#include "net/reloader.h"
#include "net/webhooks/webhooks.h"
#include "protocol/close_codes.h"

enum { TICK_MS = 50, GATE_WAIT_MS_MAX = 10000 };

struct hub {
    uv_loop_t *loop;
    const struct config *config;
    const char *admin_token;
    const char *game_folder;
    struct content *content; /* the hub's to replace; whoever started it frees the last */
    struct recorder recorder;
    struct realm realm;
    struct reloader reloader;
    struct archivist archivist;
    struct admission admission;
    struct grant_round grant_round;
    struct jwt_keys *jwt_keys;
    struct metrics *metrics;
    struct webhooks *webhooks;
    struct custody *custody;
    struct social *social;
    struct listeners *listeners;
    struct cluster *cluster;
    struct catalog catalog; /* use hub_catalog */

    int64_t origin_ms; /* the loop's time at game time 0; it slips while the game stands still */
    int64_t manual_ms; /* how far a manual clock has been told to go */
    bool is_stalled, is_behind, is_stopping;

    struct name_map routes;
    ARRAY(struct connection *) connections, gated, leaving;
    ARRAY(struct admin_call *) admin_calls; /* those that wait for the clock or a commit */
    uint32_t admin_responses;               /* made, and not yet written */
    struct addresses addresses;
    struct passwords passwords;
    uint64_t seen_commit;
    int64_t patience_due_ms, sweep_due_ms;
    int64_t decrees_due_ms; /* masters/decrees.c */
    uint64_t logged_traits; /* masters/outlook.c */
    bool nodes_differ;

    /* Scratch for the request in hand. */
    struct arena arena;
    struct buffer result, reply, wire;
};

/* Set the members down to `realm`, and zero the rest. */
bool hub_start(struct hub *hub, struct error *error);
/* On SIGHUP: reads the game and the keys again. */
void hub_reload(struct hub *hub);
void hub_free(struct hub *hub);

/* That of the content that is live now. */
const struct catalog *hub_catalog(struct hub *hub);

static inline int64_t hub_clock_ms(const struct hub *hub) {
    return (int64_t)uv_now(hub->loop);
}

/* Brings game time up to the clock, or a slice nearer. Call it before each step. */
void hub_catch_up(struct hub *hub);
/* Refuses while the store is failing or slow. */
bool hub_check_running(const struct hub *hub, struct error *error);

/* Closes each connection of the account but `spared`, which may be NULL, and takes its characters
 * out of the world now. `reason` is static. Returns how many it closed. */
uint32_t hub_expel(struct hub *hub, struct account *account, const struct connection *spared,
                   enum close_code code, const char *reason);

/* Lets go of the characters and accounts of the connections that have been closed. */
void hub_detach_leaving(struct hub *hub);

/* Every TICK_MS. The round of the views is left to the caller. */
void hub_tick(struct hub *hub, int64_t wall_ms);
/* After each turn of the loop: starts the next commit, and opens the gates that the last one
 * allows. */
void hub_after_turn(struct hub *hub);
/* Takes every character out of the world, and closes each connection once its frames may go. */
void hub_stop(struct hub *hub);
