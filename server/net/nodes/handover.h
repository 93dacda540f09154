/* Sending players and their accounts on to other nodes. */
#pragma once

#include "net/connection.h"
#include "net/nodes/post.h"

/* An account that goes to the sender as soon as nothing here is using it. */
struct yield {
    struct account *account;
    struct sender to;
    int64_t due_ms;
};

/* `account.want` has `account`, and the `entrant` that is about to enter, or 0. Its answer has
 * `passed`, or `playing`; or neither, and then it is worth asking again. */
extern const struct letter_kind handover_letters[];

/* Saves each player who is in a zone that is elsewhere, and sends its client there. */
void handover_send_strays(struct hub *hub);
/* Whatever its player is told from now on waits for the next commit. */
void handover_yield(struct hub *hub, struct account *account, struct sender to);
/* Just before a commit starts, so that it both saves an account and passes it on. */
void handover_review(struct hub *hub);
