/* How the nodes that share the store stand, by the last roll. With SQLite there are none. */
#pragma once

#include "net/hub.h"
#include "net/nodes/cluster.h"

/* In the world, on all nodes. */
int64_t outlook_players(const struct hub *hub);

enum trait { TRAIT_CONTENT, TRAIT_VERSION, TRAIT_SCHEMA, TRAIT_COUNT };
extern const char *const trait_names[TRAIT_COUNT];

/* A schema is held against the database's. The others are held against that of most nodes, or of
 * the eldest among equals. */
bool outlook_differs(const struct roll *roll, const struct node *node, enum trait trait);
/* Every TICK_MS: logs who differs, when that changes. */
void outlook_tick(struct hub *hub);

struct zone_leases {
    ARRAY(struct zone_lease) list;
};

/* Each zone that has an owner, or is this node's game's and needs one; then `epoch` is 0. By name.
 * The caller frees the array, and does not keep it past this turn. */
struct zone_leases outlook_zones(const struct hub *hub);
