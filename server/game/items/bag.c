#include "game/items/bag.h"

#include <assert.h>
#include <inttypes.h>

#include "base/number.h"

static struct item_list *list_of(const struct actor *actor, enum place place) {
    actor = actor_keeper(actor);
    return place == PLACE_STASH ? &actor->estate->stash : (struct item_list *)&actor->items;
}

int64_t bag_count(const struct actor *actor, const struct item_def *def) {
    int64_t count = 0;
    EACH (item, &actor_keeper(actor)->items) {
        if (item->def == def && item_is_carried(item)) count += item->count;
    }
    return count;
}

int64_t bag_room_in(const struct world *world, const struct actor *actor, const struct item *item,
                    enum place place) {
    const struct item_def *def = item->def;
    if (def->is_key) return WHOLE_MAX - bag_count(actor, def);
    int64_t room = 0;
    EACH (other, list_of(actor, place)) {
        if (other->place == place && other->id != item->id && items_stack(other, item))
            room += whole_max(0, def->stack - other->count);
    }
    struct cells cells = cells_of(world, actor, place, NULL, NULL);
    /* Only as far as it is of interest: counting every place in a large grid is slow. */
    while (room < item->count && cells_claim_first(&cells, def) != NO_CELL) room += def->stack;
    return room;
}

bool bag_refuse_full(const struct item_def *def, int64_t count, int64_t room, struct error *error) {
    return refuse_with(error, ERROR_BAG_FULL,
                       DETAILS(TEXT_DETAIL("item", def->is.id), NUMBER_DETAIL("need", count),
                               NUMBER_DETAIL("room", room)),
                       "your bag has room for %" PRId64 " %s, not %" PRId64, room, def->is.id,
                       count);
}

bool bag_check_room(const struct world *world, const struct actor *actor, const struct item *item,
                    struct error *error) {
    const int64_t room = bag_room_in(world, actor, item, PLACE_BAG);
    return item->count <= room || bag_refuse_full(item->def, item->count, room, error);
}

bool bag_check_has(const struct actor *actor, const struct item_def *def, int64_t count,
                   struct error *error) {
    const int64_t have = bag_count(actor, def);
    return have >= count ||
           refuse_with(error, ERROR_NOT_ENOUGH,
                       DETAILS(TEXT_DETAIL("item", def->is.id), NUMBER_DETAIL("need", count),
                               NUMBER_DETAIL("have", have)),
                       "that needs %" PRId64 " %s; the bag holds %" PRId64, count, def->is.id,
                       have);
}

/* Each of the next three returns how many of `item` are left over. They leave `item` itself alone.
 */

static int64_t top_up(struct world *world, struct actor *actor, struct item item,
                      enum place place) {
    EACH (other, list_of(actor, place)) {
        if (other->place != place || other->id == item.id) continue;
        const bool is_ring =
            place == PLACE_KEYS && other->def == item.def && !other->roll && !item.roll;
        if (!is_ring && !items_stack(other, &item)) continue;
        const int64_t added = whole_min(
            item.count, whole_max(0, (is_ring ? WHOLE_MAX : item.def->stack) - other->count));
        item_set_count(world, actor, other, other->count + added);
        item.count -= added;
    }
    return item.count;
}

static int64_t fill_cells(struct world *world, struct actor *actor, struct item item,
                          enum place place) {
    if (!item.count) return 0;
    struct cells cells = cells_of(world, actor, place, NULL, NULL);
    for (uint32_t cell = 0;
         item.count && (cell = cells_claim_first(&cells, item.def)) != NO_CELL;) {
        const struct item part = {.def = item.def,
                                  .count = whole_min(item.count, item.def->stack),
                                  .is_bound = item.is_bound};
        item_move(world, actor, item_insert(world, actor, part), place, cell);
        item.count -= part.count;
    }
    return item.count;
}

static int64_t fill_overflow(struct world *world, struct actor *actor, struct item item) {
    item.count = top_up(world, actor, item, PLACE_OVERFLOW);
    while (item.count && actor_keeper(actor)->items.count < ITEM_STACKS_MAX)
        item.count -= item_insert(world, actor,
                                  (struct item){.def = item.def,
                                                .count = whole_min(item.count, item.def->stack)})
                          ->count;
    return item.count;
}

static void pile(struct world *world, struct actor *actor, const struct item_def *def,
                 int64_t count) {
    EACH (heap, &actor_keeper(actor)->items) {
        if (heap->def != def || heap->place != PLACE_OVERFLOW || heap->roll || heap->is_bound)
            continue;
        item_set_count(world, actor, heap, whole_min(heap->count + count, WHOLE_MAX));
        return;
    }
    item_insert(world, actor, (struct item){.def = def, .count = count});
}

int64_t bag_stow(struct world *world, struct actor *actor, uint64_t id, enum place place) {
    struct item item = *item_find(actor, id);
    if (item.def->is_key) place = PLACE_KEYS;
    item.count = top_up(world, actor, item, place);
    uint32_t cell = item.count && place == PLACE_KEYS ? 0 : NO_CELL;
    if (item.count && item.count <= item.def->stack && place != PLACE_KEYS) {
        struct cells cells = cells_of(world, actor, place, NULL, NULL);
        cell = cells_claim_first(&cells, item.def);
    } else if (cell == NO_CELL) {
        item.count = fill_cells(world, actor, item, place);
    }
    item_set_count(world, actor, item_find(actor, id), item.count);
    if (cell == NO_CELL) return item.count;
    item_move(world, actor, item_find(actor, id), place, cell);
    return 0;
}

/* Returns how many went to overflow. */
static int64_t receive_plain(struct world *world, struct actor *actor, struct item item) {
    item.count = top_up(world, actor, item, PLACE_BAG);
    item.count = fill_cells(world, actor, item, PLACE_BAG);
    const int64_t piled = item.count ? fill_overflow(world, actor, item) : 0;
    if (piled) pile(world, actor, item.def, piled);
    return item.count;
}

void bag_receive(struct world *world, struct actor *actor, struct item item) {
    if (!item.count) return;
    if (!item.id && actor_keeper(actor)->items.count >= ITEM_STACKS_MAX &&
        !bag_room_in(world, actor, &item, PLACE_BAG)) {
        if (!actor->is_trial) item_roll_free(item.roll);
        item.roll = NULL;
    }
    const bool is_one_instance = item.id || item.roll || item.def->is_key;
    const int64_t spilled =
        is_one_instance ? bag_stow(world, actor, item_insert(world, actor, item)->id, PLACE_BAG)
                        : receive_plain(world, actor, item);
    if (spilled && !actor->is_trial)
        report_event(world, (struct event){.kind = EVENT_OVERFLOW,
                                           .visible = VISIBLE_OWNER,
                                           .target = actor_keeper(actor)->id,
                                           .name = item.def->is.id,
                                           .amount = (double)spilled});
}

static bool goes_before(const struct item *a, const struct item *b) {
    if (!a->roll != !b->roll) return !a->roll;
    if (a->roll && a->roll->count != b->roll->count) return a->roll->count < b->roll->count;
    return a->count != b->count ? a->count < b->count : a->position > b->position;
}

void bag_take(struct world *world, struct actor *actor, const struct item_def *def, int64_t count) {
    while (count) {
        struct item *next = NULL;
        EACH (item, &actor_keeper(actor)->items) {
            if (item->def == def && item_is_carried(item) && (!next || goes_before(item, next)))
                next = item;
        }
        assert(next);
        const int64_t taken = whole_min(count, next->count);
        item_set_count(world, actor, next, next->count - taken);
        count -= taken;
    }
    holdings_changed(world, actor);
}
