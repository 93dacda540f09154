/* Parties of players. One has at least two members, who are all in the world.
 *
 * A party is whoever has a seat in it. So where several nodes share the game, each works out the
 * same members and the same leader from the profiles that it is told, and no node owns a party. */
#pragma once

#include "game/world.h"

enum { INVITATIONS_MAX = 16 };
/* How long one who arrives before any news of its party stays in it alone. */
enum { PARTY_NEWS_MS_MAX = 10000 };

struct party {
    struct group group;
    actor_id leader;
    /* Those of this node, and the rest. Both are in the order of joining. */
    ARRAY(struct actor *) members;
    ARRAY(struct foreigner *) elsewhere;
};

/* The party that it is in, or its master is; 0 for none. */
static inline uint64_t party_id_of(const struct actor *actor) {
    return actor->party ? actor->party->group.id : actor->master_party;
}

/* NULL if there is none. */
static inline struct party *party_find(const struct world *world, uint64_t id) {
    return id_map_get(&world->parties, id);
}

/* 1 for NULL. */
static inline uint32_t party_size(const struct party *party) {
    return party ? party->members.count + party->elsewhere.count : 1;
}

/* Goes through all the members in the order of joining. Start with a zeroed one. */
struct party_cursor {
    uint32_t here, elsewhere;
    actor_id id;
    const struct seat *seat;
};
bool party_next(const struct party *party, struct party_cursor *cursor);

/* The next in the host's party. If it is in none, it leads a new one, for somebody to join. */
struct seat party_make_seat(struct world *world, struct actor *host);
/* The guest is in none. */
void party_join(struct world *world, struct actor *guest, struct seat seat);
/* Does nothing if it is in none. */
void party_leave(struct world *world, struct actor *actor);
/* The `lead` that a member needs, to take over. */
int64_t party_next_lead(const struct party *party);
void party_set_lead(struct world *world, struct actor *member, int64_t lead);

/* Both do nothing for one with no seat. */
void party_add_foreigner(struct world *world, struct foreigner *foreigner);
void party_remove_foreigner(struct world *world, const struct foreigner *foreigner);
/* It keeps its seat, as a foreigner. */
void party_note_departure(struct world *world, struct actor *actor);
/* One that is about to enter takes the seat that it has come with, if any. Then it has entered. */
void party_resume(struct world *world, struct actor *actor);
void party_note_arrival(struct world *world, struct actor *actor);
/* If the party has just one member, it ends unless news of another comes in time. */
void party_await_news(struct world *world, const struct party *party);
void party_on_no_news(struct world *world, uint64_t key);

/* Makes it if need be, with nobody in it. */
struct party *party_open(struct world *world, uint64_t id);
void parties_free(struct world *world);
