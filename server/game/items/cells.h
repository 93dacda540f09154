/* Which cells of a bag or a stash are taken. A cell's number is its row x the width, plus its
 * column. */
#pragma once

#include "game/world.h"

#define NO_CELL UINT32_MAX

struct cells {
    const struct container_def *container;
    uint32_t first_free; /* none before it is */
    uint64_t taken[BAG_SLOTS_MAX / 64];
};

/* `place` is the bag or the stash. */
const struct container_def *container_of(const struct content *content, enum place place);
/* As it is now, but for up to two items, which may be NULL. */
struct cells cells_of(const struct world *world, const struct actor *actor, enum place place,
                      const struct item *without, const struct item *also_without);

/* Whether the item would be inside the container, with its top left corner there. */
bool cells_contain(const struct container_def *container, const struct item_def *def,
                   uint32_t cell);
bool cells_overlap(const struct container_def *container, const struct item_def *def, uint32_t cell,
                   const struct item *other);
/* False, claiming nothing, unless all its cells are inside and free. */
bool cells_claim(struct cells *cells, const struct item_def *def, uint32_t cell);
/* The first place, row by row, or NO_CELL. */
uint32_t cells_claim_first(struct cells *cells, const struct item_def *def);
