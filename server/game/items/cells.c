#include "game/items/cells.h"

struct box {
    uint32_t x, y, width, height;
};

const struct container_def *container_of(const struct content *content, enum place place) {
    return place == PLACE_STASH ? &content->game.stash.container : &content->game.bag;
}

static struct box box_of(const struct container_def *container, const struct item_def *def,
                         uint32_t cell) {
    if (!container->grid.given) return (struct box){cell, 0, 1, 1};
    return (struct box){cell % container->width, cell / container->width, (uint32_t)def->size.at.x,
                        (uint32_t)def->size.at.y};
}

bool cells_contain(const struct container_def *container, const struct item_def *def,
                   uint32_t cell) {
    if (cell >= container->slots) return false;
    const struct box box = box_of(container, def, cell);
    return box.x + box.width <= container->width && box.y + box.height <= container->height;
}

bool cells_overlap(const struct container_def *container, const struct item_def *def, uint32_t cell,
                   const struct item *other) {
    if (!container->grid.given) return cell == other->position;
    const struct box a = box_of(container, def, cell);
    const struct box b = box_of(container, other->def, other->position);
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static bool is_taken(const struct cells *cells, uint32_t cell) {
    return cells->taken[cell / 64] >> (cell % 64) & 1U;
}

bool cells_claim(struct cells *cells, const struct item_def *def, uint32_t cell) {
    if (!cells_contain(cells->container, def, cell)) return false;
    const struct box box = box_of(cells->container, def, cell);
    for (int claims = 0; claims < 2; claims++) {
        for (uint32_t row = 0; row < box.height; row++) {
            for (uint32_t at = cell + row * cells->container->width, end = at + box.width; at < end;
                 at++) {
                if (claims) cells->taken[at / 64] |= UINT64_C(1) << (at % 64);
                else if (is_taken(cells, at)) return false;
            }
        }
    }
    return true;
}

uint32_t cells_claim_first(struct cells *cells, const struct item_def *def) {
    while (cells->first_free < cells->container->slots && is_taken(cells, cells->first_free))
        cells->first_free++;
    for (uint32_t cell = cells->first_free; cell < cells->container->slots; cell++) {
        if (!is_taken(cells, cell) && cells_claim(cells, def, cell)) return cell;
    }
    return NO_CELL;
}

struct cells cells_of(const struct world *world, const struct actor *actor, enum place place,
                      const struct item *without, const struct item *also_without) {
    struct cells cells = {container_of(world->content, place)};
    actor = actor_keeper(actor);
    const struct item_list *list = place == PLACE_STASH ? &actor->estate->stash : &actor->items;
    EACH (item, list) {
        if (item->place == place && item != without && item != also_without)
            cells_claim(&cells, item->def, item->position);
    }
    return cells;
}
