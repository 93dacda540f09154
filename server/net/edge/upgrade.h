/* What a request for a websocket says about who is asking. Both need its headers. */
#pragma once

#include "net/hub.h"

struct lws;

/* `wanted` is the protocol, as the library gives it. False if the socket is to be closed; a page
 * whose origin is not allowed has then been told so. */
bool upgrade_check(const struct hub *hub, struct lws *socket, char *wanted);
/* `peer`, or if that is a trusted proxy, whoever it speaks for. */
struct ip upgrade_client(const struct hub *hub, struct lws *socket, struct ip peer);
