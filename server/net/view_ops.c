/* The ops on what a client sees. */
#include "net/dispatch.h"

static bool handle_ping(struct call *call, const void *given) {
    (void)call;
    (void)given;
    return true;
}

static bool handle_resync(struct call *call, const void *given) {
    (void)given;
    call->connection->viewer->owed_everything = true;
    return true;
}

struct follow_arguments {
    actor_id actor;
};

static bool handle_subscribe(struct call *call, const void *given) {
    return viewer_follow(&call->hub->realm.views, call->connection->viewer,
                         ((const struct follow_arguments *)given)->actor, call->work.error);
}

static bool handle_unsubscribe(struct call *call, const void *given) {
    viewer_unfollow(call->connection->viewer, ((const struct follow_arguments *)given)->actor);
    return true;
}

static const struct field follow_fields[] = {
    {AT(follow_arguments, actor), FIELD_ID, "Whom.", .required = true},
    {0},
};

const struct session_op view_ops[] = {
    {.op = {"ping", "Does nothing. Like every reply, it brings the client's copy up to date."},
     .handle = handle_ping,
     .while_stalled = true},
    {.op = {"resync", "Sends the whole state again, with `reset`."},
     .handle = handle_resync,
     .needs = NEEDS_CHARACTER,
     .while_stalled = true},
    {.op = {"subscribe",
            "Follows an actor's public state at any distance, if the game allows, until either "
            "leaves the world. At most 256.",
            .arguments = follow_fields},
     .handle = handle_subscribe,
     .needs = NEEDS_CHARACTER,
     .while_stalled = true},
    {.op = {"unsubscribe", "Stops following it. It stays in the state while it is in view.",
            .arguments = follow_fields},
     .handle = handle_unsubscribe,
     .needs = NEEDS_CHARACTER,
     .while_stalled = true},
    {.handle = NULL},
};
