/* This node among those that share a store. With SQLite, hub.cluster is NULL. */
#pragma once

#include "db/steward.h"

struct hub;

struct cluster {
    struct steward *steward;
    uint64_t epoch;
    struct roll *roll;
    ARRAY(struct roll *) unread; /* oldest first */
    uint64_t rolls;              /* how many have been read */
    int64_t serves_until_ms;     /* by steward_clock_ms */
    bool is_lapsed, is_struck_off, is_leaving, has_namesake;
    struct node_card card; /* as it was last declared */
    struct buffer url, zones, preferred;
    int64_t players_due_ms;

    struct post *post;
    struct zoning *zoning;
    ARRAY(struct yield) yields;
    ARRAY(struct wait) waits;
};

/* Does nothing with SQLite. It comes after the listeners and before the realm, so that the lease is
 * kept while that opens. Free it whether or not this succeeds. */
bool cluster_join(struct hub *hub, struct store *store, void (*wake)(void *context), void *context,
                  struct error *error);
/* Before the realm is closed. */
void cluster_stop(struct hub *hub);
void cluster_free(struct hub *hub);

/* Before each commit: reads the rolls and letters that have come, and acts on them. */
void cluster_review(struct hub *hub);
/* Whether something has happened since then that needs another. */
bool cluster_has_work(const struct hub *hub);
/* False from shortly before the lease can end. Then this closes every connection. */
bool cluster_check_lease(struct hub *hub);
/* Another node has ended its lease: it can never write again. */
bool cluster_is_struck_off(const struct hub *hub);
/* Starts handing its zones over, before a stop. */
void cluster_leave(struct hub *hub);
/* It has just the zones that it should. True with SQLite. */
bool cluster_is_settled(const struct hub *hub);
/* Asks for a roll at once. */
void cluster_prompt(struct hub *hub);
/* How long a request may wait for another node. */
int64_t cluster_patience_ms(const struct hub *hub);

/* One that has missed its renewals is given nothing, and nobody is sent to it. */
static inline bool node_is_fresh(const struct node *node) {
    return node->left_ms > node->lease_ms / 2;
}
/* NULL unless that is another node, to which a client can be sent. */
const char *cluster_url_of(const struct hub *hub, uint64_t epoch);

/* The last roll, without its letters; NULL with SQLite. Do not keep it past this turn. */
const struct roll *cluster_roll(const struct hub *hub);
/* This node's; 0 with SQLite. */
uint64_t cluster_epoch(const struct hub *hub);
/* NULL if the last roll does not have it. */
const struct node *cluster_find_node(const struct hub *hub, uint64_t epoch);
/* Whether the last roll has any other node. */
bool cluster_has_others(const struct hub *hub);
/* The epoch of another node that could take this one's players; 0 if there is none. */
uint64_t cluster_find_heir(const struct hub *hub);
/* The oldest node does what must be done once for the whole world. True with SQLite. Two nodes may
 * disagree for a round while one goes. */
bool cluster_is_eldest(const struct hub *hub);

/* The node that has the account, if that is why a vault_hold failed; otherwise 0. */
static inline uint64_t cluster_holder_of(const struct error *failure) {
    return failure->code == ERROR_REDIRECT ? (uint64_t)error_number(failure, "node") : 0;
}
