/* The only code that reads and writes players' sockets, through libwebsockets. */
#pragma once

#include <libwebsockets.h>

#include "net/connection.h"

extern const struct lws_protocols websocket_protocol;

/* False while part of an earlier frame is still unsent. */
bool websocket_can_write(const struct connection *connection);
void websocket_write(struct connection *connection, struct span frame);
/* connection_drain is called when the socket has room. */
void websocket_ask_to_write(const struct connection *connection);
void websocket_set_reading(const struct connection *connection, bool reading);
/* From now on the socket has a deadline, for a peer that reads nothing more. */
void websocket_begin_closing(struct connection *connection);
/* Sends the close code as soon as the socket has room. */
void websocket_finish(const struct connection *connection);

/* At least once a second. Pings it, or drops it, if that is due. */
void websocket_check_pulse(struct connection *connection);

struct listeners;
/* Each tick. Drops those that the library has given up, but cannot flush. */
void websockets_review_choked(struct listeners *listeners);
