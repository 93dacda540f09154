/* One player's websocket, above the transport: its messages in order, and its frames through the
 * gate. */
#pragma once

#include "config/networks.h"
#include "net/edge/downloads.h"
#include "net/edge/pulse.h"
#include "net/edge/unread.h"
#include "net/hub.h"
#include "protocol/close_codes.h"

enum { BUILD_BYTES_MAX = 31, QUEUE_BYTES_MAX = 1 << 20, INBOX_BYTES_MAX = 4 * MESSAGE_BYTES_MAX };

/* Kept where nodes share the store, since the account may be at another: see nodes/visits.h. */
struct login {
    uint64_t account;
    char session_hash[SECRET_HASH_BYTES];
};

struct connection {
    struct outlet outlet; /* first, so that an outlet is its connection */
    struct hub *hub;
    struct lws *socket;
    uint32_t position; /* among the hub's connections */
    int64_t opened_ms;
    struct ip client;
    struct address_use *address;
    struct allowance requests;

    char build[BUILD_BYTES_MAX + 1]; /* as its hello gave it */
    struct login *login;
    struct account *account;
    struct character *character;
    struct viewer *viewer;

    bool is_in_frame;       /* the rest of a websocket frame is still to come */
    struct buffer incoming; /* the pieces so far of one message */
    struct errand *errand;  /* the request that waits for a hash or the store */
    struct buffer inbox;    /* the messages behind it, each after its length */
    struct buffer
        queue; /* frames not yet written, each after a struct queued, from `queue_start` */
    size_t queue_start;
    bool is_gated;
    bool is_choked; /* it is among the listeners' `choked` */
    struct unread unread;
    struct pulse pulse;

    enum close_code close_code; /* 0 until it is closing; then nothing more is read or queued */
    const char *close_reason;

    struct download download; /* all that a plain HTTP request uses */
};

/* 0 until it has logged in. A visitor has this, but no `account`. */
static inline uint64_t connection_account_id(const struct connection *connection) {
    if (connection->account) return connection->account->id;
    return connection->login ? connection->login->account : 0;
}

static inline bool connection_is_of(const struct connection *connection,
                                    const struct account *account) {
    return account->id && connection_account_id(connection) == account->id;
}

/* For the transport. The connection's memory is the transport's, and zeroed. */
void connection_opened(struct connection *connection, struct hub *hub, struct lws *socket,
                       struct ip client);
void connection_received(struct connection *connection, struct span piece, bool is_last,
                         bool is_text);
void connection_closed(struct connection *connection);
/* Writes the frames that the gate and the socket allow. */
void connection_drain(struct connection *connection);
/* It is closing, and has written all that it will. */
bool connection_is_spent(const struct connection *connection);

/* Writes its client's IP address, and returns `text`. Behind a trusted proxy that is the address
 * which the proxy reported. */
const char *connection_address_text(const struct connection *connection, char text[IP_TEXT_BYTES]);

/* Sends a reply, with everything that its viewer is owed. */
void connection_reply(struct connection *connection, struct span reply, bool reset);
/* In a frame of its own, which waits at the gate like any other. */
void connection_send_event(struct connection *connection, const struct event *event);
/* Goes on with the messages that came while its errand was out. */
void connection_resume(struct connection *connection);

/* Frames that are queued still go first, unless the code is CLOSE_TRY_LATER. Its character leaves
 * at the end of this turn of the loop, so this is safe to call from anywhere. `reason` is static.
 */
void connection_close(struct connection *connection, enum close_code code, const char *reason);
/* For a node whose lease is ending. Nothing more is sent, even if it was closing already. */
void connection_cut_off(struct connection *connection);
/* Closes it if it has waited too long for the store. */
void connection_check_patience(struct connection *connection);
/* Closes it if it has had its time to log in. */
void connection_check_login(struct connection *connection);
void connection_leave_world(struct connection *connection);
/* Lets go of its character and its account. */
void connection_detach(struct connection *connection);
