/* This node among those that share a store. With SQLite, hub.cluster is NULL. */
#pragma once

#include "db/steward.h"

struct hub;

/* The last roll, without its letters; NULL with SQLite. Do not keep it past this turn. */
const struct roll *cluster_roll(const struct hub *hub);
/* This node's; 0 with SQLite. */
uint64_t cluster_epoch(const struct hub *hub);
/* NULL if the last roll does not have it. */
const struct node *cluster_find_node(const struct hub *hub, uint64_t epoch);
/* Whether the last roll has any other node. */
bool cluster_has_others(const struct hub *hub);
/* The oldest node does what must be done once for the whole world. True with SQLite. Two nodes may
 * disagree for a round while one goes. */
bool cluster_is_eldest(const struct hub *hub);

/* The node that has the account, if that is why a vault_hold failed; otherwise 0. */
static inline uint64_t cluster_holder_of(const struct error *failure) {
    return failure->code == ERROR_REDIRECT ? (uint64_t)error_number(failure, "node") : 0;
}
