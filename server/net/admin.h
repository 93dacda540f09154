/* The operator's ops. A reply is sent only when what it tells of is on disk. */
#pragma once

#include "net/hub.h"
#include "net/nodes/post.h"

enum { ADMIN_CALLS_WAITING_MAX = 4096 };

struct admin_call {
    struct hub *hub;
    struct admin_exchange *exchange; /* the transport's; NULL once the caller has gone */
    const struct admin_op *op;
    struct arena arena;
    struct request request;
    struct buffer result;
    struct error error;
    struct work work; /* points at the three above */

    /* For the audit log. */
    const char *operator, * address;
    uint64_t subject; /* the account that it is about, once that is known */

    /* Where nodes share the store. */
    struct sender sender;    /* the node that forwarded it to here, if one did */
    struct canvass *canvass; /* while it waits for other nodes */
    uint32_t forwardings;
    int64_t forwarded_ms;
    bool answer_lags; /* the node that serves it answers in a later commit than its change */
    bool was_served_elsewhere;                 /* and so audited there */
    bool is_in_doubt;                          /* a node that gave no answer may have done it */
    const char *password_hash, *made_password; /* account.password's; the second stays here */

    bool is_finished, ok;
    bool explains_failure; /* after a failure, `result` has further members of the error */
    bool awaits_clock;
    int64_t until_ms; /* in game time */
    uint64_t gate;
    int64_t gated_ms;
};

struct admin_op {
    struct op_spec op;
    void (*start)(struct admin_call *call, const void *arguments);
    /* For an op on an actor, once its account is held. `actor` is NULL if there is none. */
    bool (*act)(struct admin_call *call, struct account *account, struct actor *actor);
    bool while_stalled; /* it needs no commit */
    bool only_looks;    /* so it is not in the audit log */
};
/* Each ends with a zeroed one. */
extern const struct admin_op lookup_ops[], sanction_ops[], notice_ops[], grant_ops[], action_ops[],
    recovery_ops[], admission_ops[], audit_ops[], ledger_ops[], content_ops[], backup_ops[],
    custody_ops[], webhook_ops[], node_ops[];
/* All of those; ends with NULL. */
extern const struct admin_op *const admin_op_groups[];
const struct admin_op *admin_find_op(const char *name, struct error *error);

/* Set its `exchange` or its `sender`, and start it. `operator` may be NULL. */
struct admin_call *admin_new(struct hub *hub, const char *address, const char *operator);
/* The reply goes to admin_http_respond, at the end of this turn of the loop or a later one. */
void admin_start(struct admin_call *call, const char *op, struct span body);
/* Runs its op from the start, if the server can. */
void admin_dispatch(struct admin_call *call);

/* Each op that uses admin_start_on_holder has this first among its arguments. One of the two is
 * given. */
struct holder {
    actor_id actor;
    uint64_t account;
};
/* A `start` that holds the account, loading it if it is offline, and calls `act`. Refuses an id
 * that is no character's or account's. */
void admin_start_on_holder(struct admin_call *call, const void *given);
/* The same for `actor` alone, which may be any actor, or 0. All but characters have the account 0.
 */
void admin_start_on_actor(struct admin_call *call, const void *given);
#define HOLDER_FIELDS \
    {NAMED("character", holder, actor), FIELD_ID, "Any character of the account, online or not."}, \
    { \
        AT(holder, account), FIELD_ID, "Or the account itself." \
    }

/* The answer is sent once that commit is on disk. A call whose error names another node is
 * forwarded instead. */
void admin_finish(struct admin_call *call, bool ok, uint64_t gate);
/* False, with the call finished, if the store failed. */
bool admin_has_answer(struct admin_call *call, const struct job *job);
/* Answers the calls whose wait is over. */
void admin_review(struct hub *hub);
/* At shutdown: drops those that are left. */
void admin_abandon(struct hub *hub);
