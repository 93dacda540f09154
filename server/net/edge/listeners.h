/* The two listening sockets, and the libwebsockets context that serves what they accept. They are
 * bound here, not by the library, so that a failure has its cause and a host name means what it
 * says. */
#pragma once

#include <libwebsockets.h>

#include "net/edge/lobby.h"
#include "net/edge/tls.h"

enum { ADDRESS_TEXT_BYTES = 64, REQUEST_HEAD_BYTES_MAX = 16384 };

/* Why a socket was turned away, or kept waiting. */
enum trouble {
    TROUBLE_ORIGIN,
    TROUBLE_ADDRESS,
    TROUBLE_HANDSHAKES,
    TROUBLE_ADMIN_SOCKETS,
    TROUBLE_DESCRIPTORS,
    TROUBLE_COUNT
};

struct listener {
    int socket; /* -1 when closed */
    uv_poll_t poll;
    bool is_polled, is_paused;
    struct lws_vhost *vhost;
    struct lws_protocols protocols[2]; /* its one, and a zeroed one */
    struct lobby lobby;
    char address[ADDRESS_TEXT_BYTES]; /* as bound: host:port */
};

struct listeners {
    struct hub *hub;
    struct lws_context *context;
    struct listener game, admin;
    struct tls tls;
    ARRAY(struct connection *) choked; /* the library may hold part of a frame for each */
    int64_t descriptors;               /* the limit by which the library sized its tables */
    uint32_t swept;                    /* the connection whose deadlines were checked last */
    int64_t swept_ms, sweep_due_ms, warning_due_ms[TROUBLE_COUNT];
};

/* Close them whether or not this succeeds. */
bool listeners_open(struct listeners *listeners, struct hub *hub, struct error *error);
/* Each tick: enforces the deadlines, and accepts again after a lack of room. */
void listeners_tick(struct listeners *listeners);
/* True at most once a minute for each kind, so that a flood does not flood the log. */
bool listeners_may_warn(struct listeners *listeners, enum trouble trouble);
void listeners_stop_accepting(struct listeners *listeners);
/* Drops every connection. Run the loop to its end, then call listeners_free. */
void listeners_close(struct listeners *listeners);
void listeners_free(struct listeners *listeners);
