/* From a player's message to its op, and back to its reply. */
#pragma once

#include "net/connection.h"

/* One request in hand. */
struct call {
    struct hub *hub;
    struct connection *connection;
    struct work work;
    bool is_deferred;           /* an errand will reply */
    enum close_code close_code; /* if set, the connection is closed after the reply */
    const char *close_reason;
    int64_t since_ms;    /* when it first came */
    uint64_t since_roll; /* how many rolls of the nodes had been read by then */
};

enum needs { NEEDS_NOTHING, NEEDS_ACCOUNT, NEEDS_CHARACTER };

/* An op on the connection, where a command is one on the character. */
struct session_op {
    struct op_spec op;
    bool (*handle)(struct call *call, const void *arguments);
    enum needs needs;
    bool while_stalled; /* it works while the store does not */
    bool resets;        /* its success empties the client's copy */
    bool links;         /* it needs no account, but uses one if there is one */
    /* Optional. Takes a visitor's errand on from its account's rows, without fetching that. */
    void (*visit)(struct errand *errand, const struct records *rows);
};
/* Each ends with a zeroed one. */
extern const struct session_op auth_ops[], password_ops[], character_ops[], own_data_ops[],
    view_ops[];
/* All of those; ends with NULL. */
extern const struct session_op *const session_op_groups[];

void dispatch_add_routes(struct hub *hub);
void dispatch_free_routes(struct hub *hub);
void dispatch(struct connection *connection, struct span text);

/* A request that has to wait. Its connection takes no other until it is finished. */
struct errand {
    struct hub *hub;
    struct connection *connection; /* NULL once that has gone */
    int64_t since_ms;
    uint64_t since_roll;
    enum close_code close_code; /* as in a call */
    const char *close_reason;
    struct arena arena;
    struct request request;
    struct buffer result;
    struct error error;
    struct work work; /* points at the three above */

    /* What an op keeps between its stages. */
    const char *folded_name, *secret_hash, *session, *subject;
    uint64_t account, holder;
    actor_id entrant; /* the character that a visitor is about to enter with, or 0 */
    struct password_job password;
    bool (*opens)(struct errand *errand, const struct account *account);
};

/* Takes the request over, with its arena. The handler then returns true, and the errand replies, at
 * a later turn of the loop. */
struct errand *errand_start(struct call *call);
/* Call it first at each stage. If the errand cannot go on, it is finished and this returns false.
 */
bool errand_goes_on(struct errand *errand, const struct error *failure);
const struct session_op *errand_op(const struct errand *errand);
/* Frees it, and handles its request again from the start. Not from inside another request. */
void errand_redo(struct errand *errand);
/* Replies with its result, or with its error, and frees it. */
void errand_finish(struct errand *errand, bool ok);
