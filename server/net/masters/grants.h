/* Gifts for everyone. A grant is one row, however many it is for: a character has it when it is
 * next in the world, and its receipt is in the same commit. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"

struct hub;
struct connection;

struct grant_round {
    ARRAY(uint64_t) accounts; /* those that were playing, and have not had their turn */
    struct id_map put_off;    /* a set of those whose character was dead or in a battle */
};

/* Gives its character, which is in the world, all that it is owed; or will, once it is alive and
 * out of any battle. */
void grants_deliver(struct connection *connection);
/* Gives a new grant to those who are playing, a few each tick. */
void grants_begin_round(struct hub *hub);
/* Every TICK_MS. */
void grants_tick(struct hub *hub);
void grants_free(struct grant_round *round);
