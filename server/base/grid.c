#include "base/grid.h"

enum { COLUMN_MAX = INT32_MAX };

struct grid_member {
    struct point at;
    struct grid_spot *spot;
};

struct grid_cell {
    uint64_t key;
    ARRAY(struct grid_member) members;
};

/* What is off the edge counts as on it. */
static uint64_t column_of(const struct grid *grid, double coordinate) {
    const double column = coordinate / grid->cell_size;
    return column >= COLUMN_MAX ? COLUMN_MAX : column > 0 ? (uint64_t)column : 0;
}

static void free_cell(struct grid_cell *cell) {
    if (cell) array_free(&cell->members);
    free(cell);
}

void grid_remove(struct grid *grid, struct grid_spot *spot) {
    struct grid_cell *cell = spot->cell;
    if (!cell) return;
    const struct grid_member last = cell->members.at[--cell->members.count];
    cell->members.at[spot->index] = last;
    last.spot->index = spot->index;
    *spot = (struct grid_spot){0};
    if (cell->members.count || cell == grid->loose) return;
    id_map_remove(&grid->cells, cell->key);
    free_cell(cell);
}

static void join(struct grid_cell *cell, struct grid_spot *spot, struct point at) {
    *spot = (struct grid_spot){cell, cell->members.count};
    array_push(&cell->members, (struct grid_member){at, spot});
}

void grid_put(struct grid *grid, struct grid_spot *spot, struct point at) {
    const uint64_t key = column_of(grid, at.y) << 32U | column_of(grid, at.x);
    if (spot->cell && spot->cell != grid->loose && spot->cell->key == key) {
        spot->cell->members.at[spot->index].at = at;
        return;
    }
    grid_remove(grid, spot);
    struct grid_cell *cell = id_map_get(&grid->cells, key);
    if (!cell) {
        cell = memory_new(1, sizeof *cell);
        cell->key = key;
        id_map_put(&grid->cells, key, cell);
    }
    join(cell, spot, at);
}

void grid_put_loose(struct grid *grid, struct grid_spot *spot) {
    grid_remove(grid, spot);
    if (!grid->loose) grid->loose = memory_new(1, sizeof *grid->loose);
    join(grid->loose, spot, (struct point){0});
}

static void search_cell(const struct grid_cell *cell, struct point low, struct point high,
                        struct grid_spots *found) {
    EACH (member, &cell->members) {
        if (member->at.x >= low.x && member->at.x <= high.x && member->at.y >= low.y &&
            member->at.y <= high.y)
            array_push(found, member->spot);
    }
}

void grid_search(const struct grid *grid, struct point low, struct point high,
                 struct grid_spots *found) {
    const uint64_t left = column_of(grid, low.x);
    const uint64_t right = column_of(grid, high.x);
    const uint64_t top = column_of(grid, low.y);
    const uint64_t bottom = column_of(grid, high.y);
    found->count = 0;
    if (grid->loose) {
        EACH (member, &grid->loose->members) array_push(found, member->spot);
    }
    if ((right - left + 1) * (bottom - top + 1) > grid->cells.count) {
        uint32_t cursor = 0;
        for (const struct grid_cell *cell = NULL; (cell = id_map_next(&grid->cells, &cursor));)
            search_cell(cell, low, high, found);
        return;
    }
    for (uint64_t row = top; row <= bottom; row++) {
        for (uint64_t column = left; column <= right; column++) {
            const struct grid_cell *cell = id_map_get(&grid->cells, row << 32U | column);
            if (cell) search_cell(cell, low, high, found);
        }
    }
}

void grid_free(struct grid *grid) {
    uint32_t cursor = 0;
    for (struct grid_cell *cell = NULL; (cell = id_map_next(&grid->cells, &cursor));)
        free_cell(cell);
    id_map_free(&grid->cells);
    free_cell(grid->loose);
}
