/* The sockets of one port that are not players': those in a handshake, those that download, and all
 * of the admin port's. Each has a deadline. The library's own timeouts will not do, since it
 * restarts or clears them as bytes arrive. */
#pragma once

#include "net/edge/unread.h"
#include "net/hub.h"

enum { KEEP_ALIVE_SECONDS = 75 };

struct visitor {
    struct lobby *lobby;
    struct lws *socket;
    uint32_t position; /* in its lobby */
    struct ip peer;
    struct address_use *address; /* NULL if it does not count against one */
    int64_t since_ms;
    bool is_kept_alive; /* it has had an answer, and has KEEP_ALIVE_SECONDS to ask again */
    bool has_asked;
    struct unread unread;
};

struct lobby {
    struct hub *hub;
    /* Whether it is the server that keeps this socket waiting. May be NULL. */
    bool (*is_being_served)(struct lws *socket);
    ARRAY(struct visitor *) visitors;
};

void lobby_enter(struct lobby *lobby, struct lws *socket, struct ip peer,
                 struct address_use *address);
/* NULL for a socket that is in no lobby. */
struct visitor *lobby_find(struct lws *socket);
/* It has made progress, so its time starts again. These three accept a socket that is in no lobby.
 */
void lobby_renew(struct lws *socket, bool is_kept_alive);
/* The library has read the head of its HTTP request, or a piece of the body. */
void lobby_note_request(struct lws *socket);
/* It has become a player's, or is gone. */
void lobby_leave(struct lws *socket);

/* Drops the one that has waited longest, unless even that has had too little time. */
bool lobby_make_room(struct lobby *lobby);
/* Each tick. */
void lobby_drop_overdue(struct lobby *lobby);
/* Once the library has closed every socket. */
void lobby_free(struct lobby *lobby);
