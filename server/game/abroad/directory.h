/* The other nodes, and the characters that are in the world there. Only the node that has a
 * character decides anything about it, and tells the rest its profile. */
#pragma once

#include "game/abroad/tidings.h"

enum { FOREIGNERS_MAX = 1000000, TIDINGS_HELD_MAX = 64 };

/* A character that is on another node, or between two. It owns its texts. */
struct foreigner {
    struct profile profile;
    uint64_t node;             /* that last told of it */
    int64_t due_ms;            /* in transit: when it is given up */
    ARRAY(struct tiding) held; /* in transit: what waits for it */
};

/* Both give NULL if there is none. Do not keep the pointer past this step. */
static inline struct foreigner *foreigner_find(const struct world *world, actor_id id) {
    return id_map_get(&world->abroad.foreigners, id);
}
struct foreigner *foreigner_find_named(const struct world *world, const char *name);
/* Copies it. Past the limit, the oldest is dropped. */
void foreigner_hold(struct foreigner *foreigner, struct tiding tiding);

/* Whether this node does what is done once for the whole world. */
bool directory_is_eldest(const struct world *world);
/* Tells a node that is new who is here. False if it is not new. */
bool directory_add_node(struct world *world, uint64_t node);
/* Its characters have left the world, but for those that are in transit. */
void directory_remove_node(struct world *world, uint64_t node);

/* What a node has said of one of its characters. */
void directory_put(struct world *world, uint64_t node, const struct profile *profile);
void directory_remove(struct world *world, uint64_t node, actor_id id);

/* Tells the other nodes the profile of a character that is here. */
void directory_announce(struct world *world, const struct actor *character);
/* Does so for those whose names have changed in the reports, and for those whose zones or levels
 * have, if they have a party elsewhere. Nothing that the rules read is changed. */
void directory_announce_changes(struct world *world);

/* Before a character is given its place, and once it is in the world. */
void directory_note_entering(struct world *world, struct actor *character);
void directory_note_entered(struct world *world, struct actor *character);
/* It leaves its party too, unless it is departing for another node. */
void directory_note_leaving(struct world *world, struct actor *character);

void directory_on_overdue(struct world *world, uint64_t key);
/* For a reload. The parties are left to the caller. */
void directory_copy(const struct world *from, struct world *to);
void directory_free(struct world *world);
