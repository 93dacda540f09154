/* A trade between two players. What is offered stays in its owner's bag until both have accepted
 * one revision; then it all moves in one step, and so in one commit. */
#pragma once

#include "game/world.h"

/* An offer is sent as one list, which cannot be cut: the first two keep it within a frame. */
enum { TRADE_ITEMS_MAX = 64, TRADE_AFFIXES_MAX = 384, TRADE_ASKERS_MAX = 16 };

struct trade_offer {
    uint32_t count;
    struct {
        uint64_t id;
        int64_t count;
    } items[TRADE_ITEMS_MAX];
    int64_t *wallet; /* per currency */
};

struct trade {
    int64_t revision;
    struct trade_side {
        struct actor *actor;
        struct trade_offer offer;
        bool accepted;
    } sides[2];
};

/* The actor is in a trade. */
static inline struct trade_side *trade_side_of(const struct actor *actor, bool own) {
    return &actor->trade->sides[(actor->trade->sides[1].actor == actor) == own];
}

/* The actor is in none. It opens if the other has asked too. */
void trade_ask(struct world *world, struct actor *actor, struct actor *other);
/* Takes over the offer's wallet, and clears both acceptances. */
void trade_set_offer(struct world *world, struct actor *actor, const struct trade_offer *offer);
/* The second acceptance makes the exchange, or is refused if either side could not hold it. */
bool trade_accept(struct world *world, struct actor *actor, struct error *error);
/* Ends its trade, its own request and those made to it, if there are any. `reason` is static. */
void trade_withdraw(struct world *world, struct actor *actor, const char *reason);
/* Its holdings have changed: ends the trade if it no longer has just what it offered. */
void trade_review(struct world *world, struct actor *actor);
/* For the end of the world. */
void trade_release(struct actor *actor);
