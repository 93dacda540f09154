/* In some states libwebsockets polls a socket that it will not read: while it answers an HTTP
 * request, and while it flushes a websocket whose peer has broken the protocol. A byte that arrives
 * then, or the peer's end, wakes the loop again and again. Such a socket must be dropped. */
#pragma once

#include "config/networks.h"

struct lws;

/* Zero it whenever the library has read from the socket. */
struct unread {
    uint32_t ticks; /* in a row, at which input was waiting */
};

/* Call it once each tick, for a socket that may be in such a state. */
bool unread_is_stuck(struct unread *unread, struct lws *socket);
/* Closes it with no farewell, in a later turn of the loop. */
void socket_drop(struct lws *socket, struct ip peer, const char *why);
