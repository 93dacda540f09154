/* The worlds of several nodes, with letters that wait until a test delivers them. Nothing is ever
 * committed. Each node fills every zone, so a test says when a character changes node. */
#pragma once

#include "net/social/mail.h"
#include "tests/unit/support/fixtures.h"

enum { NODE_COUNT = 3, WANDERERS_MAX = 16 };

struct posted {
    uint64_t from;
    json_t *body;
};

struct test_node {
    struct stage stage;
    struct mail mail;
    ARRAY(struct posted) inbox;
    uint32_t letters; /* that it has sent */
};

struct wanderer {
    struct player *player;
    struct test_node *node; /* NULL in transit */
    struct records rows;    /* in transit */
};

struct nodes {
    struct content *content;
    struct test_node at[NODE_COUNT]; /* the epoch of each is its index, plus 1 */
    struct wanderer wanderers[WANDERERS_MAX];
    uint32_t wanderer_count;
};

/* The first `acquainted` of them know of each other. */
struct nodes *given_nodes(const char *game, uint32_t acquainted);
void nodes_destroy(struct nodes *nodes);
/* The first `count` learn of each other. */
void when_nodes_meet(struct nodes *nodes, uint32_t count);
struct wanderer *given_a_wanderer(struct nodes *nodes, uint32_t node, const char *name);

/* Puts what each node has to say into the inboxes. */
void nodes_post(struct nodes *nodes);
/* The oldest of the inbox. False if that is empty. */
bool nodes_deliver_one(struct nodes *nodes, uint32_t node);
/* Until nobody has any more to say. The clients' copies are then brought up to date. */
void when_letters_arrive(struct nodes *nodes);
void when_all_wait(struct nodes *nodes, int64_t duration_ms);

/* The two halves of a handover, through the rows of a save. */
void when_departing(struct wanderer *wanderer);
void when_arriving(struct nodes *nodes, struct wanderer *wanderer, uint32_t node);

/* An op that takes another's id as its `actor`. */
bool try_about(struct wanderer *asker, const char *op, const struct wanderer *other,
               struct error *error);
void when_asking_about(struct wanderer *asker, const char *op, const struct wanderer *other);

static inline struct actor *actor_of(const struct wanderer *wanderer) {
    return wanderer->player->character->actor;
}
