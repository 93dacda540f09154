/* Letters between nodes. One goes out with the next commit, so it tells of nothing that is not on
 * disk. It is read once, after the sender's earlier ones, unless its reader goes first. */
#pragma once

#include "base/json_reader.h"
#include "net/nodes/cluster.h"

enum { EVERY_OTHER_NODE = 0, LETTER_BYTES_MAX = 8 << 20, QUESTIONS_WAITING_MAX = 20000 };

/* A plain value, which may be kept to answer later. `ticket` is 0 unless an answer is wanted. */
struct sender {
    uint64_t node, ticket;
};

/* `body` is an object, and may be from another version of questd. It is the caller's. */
struct letter_kind {
    const char *name;
    void (*read)(struct hub *hub, struct sender sender, const json_t *body);
};

/* `members` are those of a JSON object, without its braces. With SQLite this does nothing. */
void post_send(struct hub *hub, uint64_t to, const char *kind, struct span members);

/* `answer` is NULL if that node went, or this one stops, or none came within two leases. Then what
 * was asked may or may not have been done. */
typedef void answer_callback(void *context, const json_t *answer);
/* Of one node. The callback runs once, and never before this returns. */
void post_ask(struct hub *hub, uint64_t to, const char *kind, struct span members,
              answer_callback *callback, void *context);
void post_answer(struct hub *hub, struct sender sender, struct span members);

/* An id that write_id wrote; 0 if the value, or the member, is anything else. */
uint64_t letter_read_id(const json_t *value);
uint64_t letter_id(const json_t *body, const char *key);

/* For the cluster. */
struct post *post_new(void);
void post_deliver(struct hub *hub, const struct roll *roll);
/* Gives up on the questions that cannot be answered any more. */
void post_review(struct hub *hub);
void post_free(struct post *post);
