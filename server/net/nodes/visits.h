/* A visitor is a connection that has logged in to an account which this node does not hold. It is
 * answered from the account's rows where that will do; otherwise the account is fetched first.
 * Nothing here would tell it of a ban or a revoked session, so both are checked at each request. */
#pragma once

#include "net/dispatch.h"
#include "net/nodes/post.h"

extern const struct letter_kind visit_letters[];

static inline bool is_visitor(const struct connection *connection) {
    return connection->login && !connection->account;
}

/* For a login whose account another node has. That node makes any new session. */
void visit_log_in(struct errand *errand, uint64_t holder);
/* Lets go of an account that is waiting to be passed on, unless the connection is using it. */
void visit_begin_if_yielding(struct connection *connection);

/* Takes over a visitor's request, which needs its account. */
bool visit_take_request(struct call *call);
/* Fetches the account, and then does the request again. One that is being played stays where it
 * is, and the client is redirected there, unless `entrant` is another of its characters. */
void visit_take_account(struct errand *errand, actor_id entrant);
