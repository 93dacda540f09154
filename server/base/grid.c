#include "base/grid.h"

enum { BLOCK_SIDE = 8, BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE };
/* Up to this many are quicker to go through in one list than to fetch from their cells. */
enum { UNDIVIDED_MAX = 24 };

/* The column of the coordinate 0, which leaves as much room on either side. */
#define MIDDLE_COLUMN (UINT32_C(1) << 31U)

/* Of a block's cells, a bit for the first in each row. */
#define FIRST_COLUMN UINT64_C(0x0101010101010101)

struct grid_member {
    struct point at;
    struct grid_spot *spot;
};

struct grid_cell {
    struct grid_member *at;
    uint32_t count, capacity;
};

/* It is one large cell until it first gets crowded. */
struct grid_block {
    uint64_t key;
    uint64_t taken;          /* a bit for each cell that has members */
    struct grid_cell *cells; /* row by row, or else just `whole` */
    struct grid_cell whole;
};

struct box {
    struct point low, high;
    uint64_t left, right, top, bottom; /* its columns and rows, inclusive */
};

/* What is off the edge counts as on it. */
static uint64_t column_of(const struct grid *grid, double coordinate) {
    const double column = coordinate / grid->cell_size + MIDDLE_COLUMN;
    return column >= UINT32_MAX ? UINT32_MAX : column > 0 ? (uint32_t)column : 0;
}

static uint32_t cell_of(uint64_t column, uint64_t row) {
    return (uint32_t)(row % BLOCK_SIDE * BLOCK_SIDE + column % BLOCK_SIDE);
}

static bool is_divided(const struct grid_block *block) {
    return block->cells != &block->whole;
}

static struct grid_block *new_block(uint64_t key) {
    struct grid_block *block = memory_new(1, sizeof *block);
    *block = (struct grid_block){.key = key, .cells = &block->whole};
    return block;
}

static void free_block(struct grid_block *block) {
    if (!block) return;
    for (uint64_t taken = block->taken; taken; taken &= taken - 1)
        free(block->cells[__builtin_ctzll(taken)].at);
    if (is_divided(block)) free(block->cells);
    free(block);
}

/* Leaves the block in place, even if it is empty. */
static void quit(struct grid_spot spot) {
    struct grid_block *block = spot.block;
    const uint32_t count = --block->cells[spot.cell].count;
    struct grid_member *members = block->cells[spot.cell].at;
    members[spot.index] = members[count];
    members[spot.index].spot->index = spot.index;
    if (count) return;
    array_free(&block->cells[spot.cell]);
    block->taken &= ~(UINT64_C(1) << spot.cell);
}

void grid_remove(struct grid *grid, struct grid_spot *spot) {
    struct grid_block *block = spot->block;
    if (!block) return;
    quit(*spot);
    *spot = (struct grid_spot){0};
    if (block->taken || block == grid->loose) return;
    id_map_remove(&grid->blocks, block->key);
    free_block(block);
}

static void join(struct grid_block *block, uint32_t cell, struct grid_spot *spot, struct point at) {
    *spot = (struct grid_spot){block, cell, block->cells[cell].count};
    array_push(&block->cells[cell], (struct grid_member){at, spot});
    block->taken |= UINT64_C(1) << cell;
}

static void divide(const struct grid *grid, struct grid_block *block) {
    block->cells = memory_new(BLOCK_CELLS, sizeof *block->cells);
    block->taken = 0;
    EACH (member, &block->whole) {
        const uint32_t cell = cell_of(column_of(grid, member->at.x), column_of(grid, member->at.y));
        join(block, cell, member->spot, member->at);
    }
    array_free(&block->whole);
}

/* With room for one more. */
static struct grid_block *open_block(struct grid *grid, uint64_t key) {
    struct grid_block *block = id_map_get(&grid->blocks, key);
    if (!block) {
        block = new_block(key);
        id_map_put(&grid->blocks, key, block);
    }
    if (block->whole.count == UNDIVIDED_MAX) divide(grid, block);
    return block;
}

void grid_put(struct grid *grid, struct grid_spot *spot, struct point at) {
    const uint64_t column = column_of(grid, at.x);
    const uint64_t row = column_of(grid, at.y);
    const uint64_t key = (row / BLOCK_SIDE) << 32U | column / BLOCK_SIDE;
    const uint32_t cell = cell_of(column, row);
    struct grid_block *block = spot->block;
    if (!block || block == grid->loose || block->key != key) {
        grid_remove(grid, spot);
        block = open_block(grid, key);
        join(block, is_divided(block) ? cell : 0, spot, at);
    } else if (is_divided(block) && cell != spot->cell) {
        quit(*spot);
        join(block, cell, spot, at);
    } else {
        block->cells[spot->cell].at[spot->index].at = at;
    }
}

void grid_put_loose(struct grid *grid, struct grid_spot *spot) {
    grid_remove(grid, spot);
    if (!grid->loose) grid->loose = new_block(0);
    join(grid->loose, 0, spot, (struct point){0});
}

/* For each of a block's columns (or rows) from `low` to `high`, `width` bits. `first` is the
 * block's own first, and the range overlaps the block. */
static uint64_t bits_between(uint64_t low, uint64_t high, uint64_t first, uint64_t width) {
    const uint64_t from = low > first ? low - first : 0;
    const uint64_t to = high - first < BLOCK_SIDE ? high - first + 1 : BLOCK_SIDE;
    return UINT64_MAX >> (BLOCK_CELLS - (to - from) * width) << from * width;
}

/* With no branch on a member's place, which the processor could not predict. */
static void search_cell(struct grid_cell cell, const struct box *box, struct grid_spots *found) {
    array_reserve(found, found->count + cell.count);
    uint32_t count = found->count;
    EACH (member, &cell) {
        found->at[count] = member->spot;
        count += (member->at.x >= box->low.x) & (member->at.x <= box->high.x) &
                 (member->at.y >= box->low.y) & (member->at.y <= box->high.y);
    }
    found->count = count;
}

static void search_block(const struct grid_block *block, const struct box *box,
                         struct grid_spots *found) {
    const uint64_t left = (block->key & UINT32_MAX) * BLOCK_SIDE;
    const uint64_t top = (block->key >> 32U) * BLOCK_SIDE;
    if (box->right < left || box->left >= left + BLOCK_SIDE || box->bottom < top ||
        box->top >= top + BLOCK_SIDE)
        return;
    uint64_t cells = block->taken;
    if (is_divided(block))
        cells &= bits_between(box->top, box->bottom, top, BLOCK_SIDE) &
                 bits_between(box->left, box->right, left, 1) * FIRST_COLUMN;
    for (; cells; cells &= cells - 1) search_cell(block->cells[__builtin_ctzll(cells)], box, found);
}

void grid_search(const struct grid *grid, struct point low, struct point high,
                 struct grid_spots *found) {
    const struct box box = {low,
                            high,
                            column_of(grid, low.x),
                            column_of(grid, high.x),
                            column_of(grid, low.y),
                            column_of(grid, high.y)};
    const uint64_t left = box.left / BLOCK_SIDE;
    const uint64_t right = box.right / BLOCK_SIDE;
    const uint64_t top = box.top / BLOCK_SIDE;
    const uint64_t bottom = box.bottom / BLOCK_SIDE;
    found->count = 0;
    if (grid->loose) {
        EACH (member, &grid->loose->cells[0]) array_push(found, member->spot);
    }
    if (box.right < box.left || box.bottom < box.top) return;
    if ((right - left + 1) * (bottom - top + 1) > grid->blocks.count) {
        uint32_t cursor = 0;
        for (const struct grid_block *block = NULL; (block = id_map_next(&grid->blocks, &cursor));)
            search_block(block, &box, found);
        return;
    }
    for (uint64_t row = top; row <= bottom; row++) {
        for (uint64_t column = left; column <= right; column++) {
            const struct grid_block *block = id_map_get(&grid->blocks, row << 32U | column);
            if (block) search_block(block, &box, found);
        }
    }
}

void grid_free(struct grid *grid) {
    uint32_t cursor = 0;
    for (struct grid_block *block = NULL; (block = id_map_next(&grid->blocks, &cursor));)
        free_block(block);
    id_map_free(&grid->blocks);
    free_block(grid->loose);
}
