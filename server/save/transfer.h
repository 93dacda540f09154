/* A reload: a new world under new content takes over from the old one. Accounts go through the same
 * rows as a save and a load, so what a restart would do to them is what happens. The rest, which no
 * save holds, is carried over by id as far as the new content has it. */
#pragma once

#include "save/vault.h"

struct transfer {
    const struct world *from;
    struct world *to;
    struct zone **zones; /* by the index of the old one; NULL for one that is gone */
};

/* Ends what cannot be carried over: battles, casts, trades and dialogues. Hand its reports on
 * before the next. */
void transfer_prepare(struct world *world);
/* The vault has the new world afterwards, with reports to hand on. The old one is the caller's, and
 * is good only to be read and destroyed. The content has a start, if any character is loaded. */
void transfer_run(struct vault *vault, const struct content *content);

/* The parts of that, in their order. The accounts come between the first two. */
void transfer_zones(struct transfer *transfer);
void transfer_actors(const struct transfer *transfer);
void transfer_goods(const struct transfer *transfer);
/* Fires what the new world has due at once. */
void transfer_settle(const struct transfer *transfer);

void transfer_group(const struct transfer *transfer, const struct group *from, struct group *to);
