#include "game/items/refit.h"

#include "game/items/bag.h"

static void find_cells(struct world *world, struct actor *actor, const struct item_list *list,
                       enum place place) {
    struct cells cells = {container_of(world->content, place)};
    ARRAY(uint64_t) displaced = {0};
    EACH (item, list) {
        const bool was_key = item->place == PLACE_KEYS && !item->def->is_key;
        if (was_key || (item->place == place &&
                        (item->def->is_key || !cells_claim(&cells, item->def, item->position))))
            array_push(&displaced, item->id);
    }
    EACH (id, &displaced) {
        struct item *item = item_find(actor, *id);
        const uint32_t cell = item->def->is_key ? NO_CELL : cells_claim_first(&cells, item->def);
        if (cell != NO_CELL) item_move(world, actor, item, place, cell);
        else item_move(world, actor, item, item->def->is_key ? PLACE_KEYS : PLACE_OVERFLOW, 0);
    }
    array_free(&displaced);
}

static void refit(struct world *world, struct actor *actor, const struct item_list *list,
                  enum place place) {
    find_cells(world, actor, list, place);
    for (uint32_t i = 0; i < list->count; i++) {
        struct item *item = &list->at[i];
        if (item->place == place && item->count > item->def->stack)
            item_insert(world, actor,
                        item_extract(world, actor, item, item->count - item->def->stack));
    }
}

void bag_refit(struct world *world, struct actor *actor) {
    refit(world, actor, &actor->items, PLACE_BAG);
}

void stash_refit(struct world *world, struct actor *actor) {
    if (!actor->estate->stash.count) return;
    const struct ledger_cause outer = world->cause;
    world->cause = (struct ledger_cause){"content"};
    refit(world, actor, &actor->estate->stash, PLACE_STASH);
    world->cause = outer;
    holdings_changed(world, actor);
}
