/* A battle's grid: a cell for each unit of its zone. The living block the cells that they stand in.
 */
#pragma once

#include "game/battle/battle.h"

enum { OUT_OF_REACH = UINT16_MAX };

/* Where one fighter can walk, nearest first. */
struct walk {
    struct point origin;
    uint32_t width, height, count;
    uint16_t steps[BATTLE_CELLS_MAX], came_from[BATTLE_CELLS_MAX]; /* by cell */
    uint16_t cells[BATTLE_CELLS_MAX];                              /* the first is its own */
};

void board_explore(const struct battle *battle, const struct actor *walker, int64_t most_steps,
                   struct walk *walk);
/* The point is in the zone. */
uint32_t board_cell_at(const struct walk *walk, struct point point);
struct point board_middle(const struct walk *walk, uint32_t cell);
/* Puts it there at once, tells clients the way, and spends the steps. */
void board_walk(struct world *world, struct actor *walker, const struct walk *walk, uint32_t cell);

/* The middle of the nearest cell that is free for it; with no grid, the nearest spot. */
struct point board_nearest_free(const struct battle *battle, const struct actor *actor,
                                struct point point);
/* Puts whoever was thrown, or got up under another, back in a cell of its own. */
void board_tidy(struct world *world, struct battle *battle);
