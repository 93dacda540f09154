/* The deliveries of nodes that have gone. The eldest node takes them up. They keep their entries,
 * so if it goes too, the next finds those that are left in the same way. */
#pragma once

#include "base/id_map.h"

struct hub;

/* A zeroed one has yet to search. */
struct orphans {
    /* The roll at the start of the last search. A node's going changes one or the other. */
    uint64_t newest_epoch;
    uint32_t nodes;
    enum { ORPHANS_FOUND, ORPHANS_PAGE_DUE, ORPHANS_READING } search;
    int64_t after; /* the entry that it has come to */
    /* For the tag of each node that has gone, the last entry that was taken. The table may still
     * have one that has been delivered. */
    struct id_map taken;
};

/* Every TICK_MS. */
void orphans_tick(struct hub *hub);
void orphans_free(struct orphans *orphans);
