/* Gifts for everyone. A grant is one row, however many it is for: a character has it when it is
 * next in the world, and its receipt is in the same commit. */
#pragma once

#include "base/array.h"

struct hub;
struct connection;

/* The accounts that were playing when a grant was made, and have not had their turn. */
struct grant_round {
    ARRAY(uint64_t) accounts;
};

/* Gives its character, which is in the world, all that it is owed. */
void grants_deliver(struct connection *connection);
/* Every TICK_MS. */
void grants_tick(struct hub *hub);
