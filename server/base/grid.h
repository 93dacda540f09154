/* Finds what is near a point. Square cells, in blocks of 8 by 8 in a hash table, so that empty
 * space costs nothing and most searches take one look-up. A block with few members keeps them in
 * one list. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "base/point.h"

/* Lives inside what is listed, and must not move meanwhile. A zeroed one is not listed. */
struct grid_spot {
    struct grid_block *block;
    uint32_t cell, index;
};

/* Set `cell_size`, and zero the rest. */
struct grid {
    double cell_size;
    struct id_map blocks;
    struct grid_block *loose; /* all in its first cell */
};

struct grid_spots {
    struct grid_spot **at;
    uint32_t count, capacity;
};

/* Lists it there, wherever it was before. */
void grid_put(struct grid *grid, struct grid_spot *spot, struct point at);
/* For what moves too fast to be listed in one place: every search finds it. */
void grid_put_loose(struct grid *grid, struct grid_spot *spot);
void grid_remove(struct grid *grid, struct grid_spot *spot);
/* Replaces `found` with what is listed within the box, in no useful order. */
void grid_search(const struct grid *grid, struct point low, struct point high,
                 struct grid_spots *found);
void grid_free(struct grid *grid);

#define OWNER_OF_SPOT(type, pointer) ((type *)((char *)(pointer)-offsetof(type, spot)))
