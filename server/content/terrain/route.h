/* A way round the walls, for a round body. */
#pragma once

#include "content/terrain/terrain.h"

/* The places that one search may consider. There is about one to a tile. */
enum { ROUTE_NODES_MAX = 32768 };

enum route_result {
    ROUTE_FOUND,
    ROUTE_BLOCKED,     /* the body does not fit at the goal, or starts in a solid */
    ROUTE_UNREACHABLE, /* the start or the goal is shut in */
    ROUTE_TOO_FAR,     /* the search met its limit */
};

/* An answer, and working memory that is kept from one search to the next. A zeroed one is ready. */
struct route {
    ARRAY(struct point) legs; /* where each ends, the last at the goal; empty unless found */
    struct route_scratch *scratch;
};

/* terrain_sweep passes each leg. The way is short, but not always the shortest. `nodes_max` is cut
 * to ROUTE_NODES_MAX; a goal in a straight line needs none. */
enum route_result route_find(struct route *route, const struct terrain *terrain,
                             const struct doors *doors, struct point from, struct point to,
                             double radius, uint32_t nodes_max);
void route_free(struct route *route);
