/* A node's row in `nodes`, which is its lease: how it comes and goes, and how the node connects. */
#pragma once

#include "db/postgres/link.h"
#include "db/store.h"

struct membership {
    char *url;
    uint64_t epoch;
    int64_t lease_ms;
};

/* Of a store that has an epoch. */
const struct membership *membership_of(const struct store *store);

/* Fills in the epoch, and gives the latest time at which any node has saved. */
bool membership_join(struct membership *member, int64_t *wall_ms, struct error *error);
/* One of the node's two connections, which is made when it is first used. */
struct link *membership_link(const struct membership *member, bool is_steward);
/* Sets all its zones and accounts free. Should that fail, they wait for the lease to end. */
void membership_leave(const struct membership *member, struct link *link);
