/* Parties of players. One has at least two members, who are all in the world. */
#pragma once

#include "game/world.h"

struct party {
    struct group group;
    struct actor *leader;
    ARRAY(struct actor *) members; /* in the order of joining */
};

/* The party that it is in, or its master is; 0 for none. */
static inline uint64_t party_id_of(const struct actor *actor) {
    return actor->party ? actor->party->group.id : actor->master_party;
}

/* The guest is in none. If the host is in none, it leads a new one. */
void party_join(struct world *world, struct actor *host, struct actor *guest);
/* Does nothing if it is in none. */
void party_leave(struct world *world, struct actor *actor);
void party_set_leader(struct world *world, struct actor *leader);
/* For the end of the world: the last member frees it. */
void party_release(struct actor *actor);
