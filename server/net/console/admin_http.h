/* The admin API's HTTP: routes, the token, bodies and responses. */
#pragma once

#include <libwebsockets.h>

#include "base/error.h"

enum { ADMIN_BODY_BYTES_MAX = 1 << 20 };

struct admin_exchange;

/* Ends with a zeroed one. */
extern const struct lws_protocols admin_http_protocols[];

/* With `failure`, or else with the members of a result. Both end the exchange's tie to its call. */
void admin_http_respond(struct admin_exchange *exchange, struct span result,
                        const struct error *failure);
void admin_http_hang_up(struct admin_exchange *exchange);
/* Whether this socket waits for an op to finish. */
bool admin_http_has_call(struct lws *socket);
