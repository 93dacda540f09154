/* The two listening sockets, and the libwebsockets context that serves what they accept. They are
 * bound here, not by the library, so that a failure has its cause and a host name means what it
 * says. */
#pragma once

#include "net/hub.h"

enum { ADDRESS_TEXT_BYTES = 64 };

struct listener {
    int socket; /* -1 when closed */
    uv_poll_t poll;
    bool is_polled, is_paused;
    struct lws_vhost *vhost;
    char address[ADDRESS_TEXT_BYTES]; /* as bound: host:port */
};

struct listeners {
    struct lws_context *context;
    struct listener game, admin;
};

/* Close them whether or not this succeeds. */
bool listeners_open(struct listeners *listeners, struct hub *hub, struct error *error);
/* Each tick: accepts again after running out of descriptors. */
void listeners_retry(struct listeners *listeners);
void listeners_stop_accepting(struct listeners *listeners);
/* Drops every connection. Run the loop to its end, then call listeners_free. */
void listeners_close(struct listeners *listeners);
void listeners_free(struct listeners *listeners);
