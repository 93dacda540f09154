#include "game/items/bag.h"

#include <assert.h>
#include <inttypes.h>

#include "base/number.h"
#include "game/quests/quests.h"
#include "game/stats/values.h"

const char *const place_names[] = {"bag", "equipped", "overflow", NULL};

static uint32_t index_of(const struct actor *actor, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = actor->items.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (actor->items.at[middle].id < id) low = middle + 1;
        else high = middle;
    }
    return low;
}

struct item *item_find(const struct actor *actor, uint64_t id) {
    const uint32_t index = index_of(actor, id);
    return index < actor->items.count && actor->items.at[index].id == id ? &actor->items.at[index]
                                                                         : NULL;
}

struct item *item_choose(const struct actor *actor, struct item_choice choice, enum place place,
                         struct error *error) {
    if (!choice.def) {
        struct item *item = item_find(actor, choice.id);
        char id[NUMBER_TEXT_BYTES];
        if (!item)
            error_set(error, ERROR_NOT_FOUND,
                      DETAILS(TEXT_DETAIL("item", format_id(id, choice.id))),
                      "you have no item %" PRIu64, choice.id);
        return item;
    }
    struct item *first = NULL;
    EACH (item, &actor->items) {
        if (item->def == choice.def && item->place == place &&
            (!first || item->position < first->position))
            first = item;
    }
    if (!first)
        error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("item", choice.def->is.id)),
                  "there is no %s in your %s", choice.def->is.id, place_names[place]);
    return first;
}

int64_t bag_count(const struct actor *actor, const struct item_def *def) {
    int64_t count = 0;
    EACH (item, &actor->items) {
        if (item->def == def && item->place == PLACE_BAG) count += item->count;
    }
    return count;
}

int64_t bag_room(const struct world *world, const struct actor *actor, const struct item_def *def) {
    int64_t room = world->content->game.bag.slots * def->stack;
    EACH (item, &actor->items) {
        if (item->place == PLACE_BAG) room -= item->def == def ? item->count : def->stack;
    }
    return room;
}

struct cells {
    uint64_t taken[BAG_SLOTS_MAX / 64];
    uint32_t count, next;
};

static bool cells_claim(struct cells *cells, uint32_t cell) {
    if (cell >= cells->count || (cells->taken[cell / 64] >> (cell % 64)) & 1U) return false;
    cells->taken[cell / 64] |= UINT64_C(1) << (cell % 64);
    return true;
}

static uint32_t cells_claim_next(struct cells *cells) {
    while (cells->next < cells->count && !cells_claim(cells, cells->next)) cells->next++;
    return cells->next < cells->count ? cells->next : NO_CELL;
}

static struct cells cells_of(const struct world *world, const struct actor *actor) {
    struct cells cells = {.count = (uint32_t)world->content->game.bag.slots};
    EACH (item, &actor->items) {
        if (item->place == PLACE_BAG) cells_claim(&cells, item->position);
    }
    return cells;
}

uint32_t bag_free_cell(const struct world *world, const struct actor *actor) {
    struct cells cells = cells_of(world, actor);
    return cells_claim_next(&cells);
}

bool bag_refuse_full(const struct item_def *def, int64_t count, int64_t room, struct error *error) {
    return refuse_with(error, ERROR_BAG_FULL,
                       DETAILS(TEXT_DETAIL("item", def->is.id), NUMBER_DETAIL("need", count),
                               NUMBER_DETAIL("room", room)),
                       "your bag has room for %" PRId64 " %s, not %" PRId64, room, def->is.id,
                       count);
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

void item_set_count(struct world *world, struct actor *actor, struct item *item, int64_t count) {
    if (count == item->count) return;
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, item->id, PARTS_ITEM_COUNT);
    item->count = count;
    if (!count) array_remove(&actor->items, item - actor->items.at);
}

static uint32_t parts_of_place(enum place place) {
    return place == PLACE_BAG ? PARTS_ITEM_CELL : place == PLACE_EQUIPPED ? PARTS_ITEM_SLOT : 0;
}

void item_move(struct world *world, struct actor *actor, struct item *item, enum place place,
               uint32_t position) {
    const uint32_t parts = parts_of_place(item->place) | parts_of_place(place) |
                           (place == item->place ? 0 : PARTS_ITEM_PLACE);
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, item->id, parts);
    item->place = place;
    item->position = position;
}

struct item *item_create(struct world *world, struct actor *actor, const struct item_def *def,
                         int64_t count) {
    const uint64_t last = actor->items.count ? actor->items.at[actor->items.count - 1].id : 0;
    const uint64_t id = actor->is_trial ? last + 1 : world_new_id(world);
    const uint32_t index = index_of(actor, id);
    array_insert(&actor->items, index,
                 (struct item){.id = id, .def = def, .count = count, .place = PLACE_OVERFLOW});
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, id, PARTS_NEW);
    if (!actor->is_trial) world->work_left--;
    return &actor->items.at[index];
}

void holdings_changed(struct world *world, struct actor *actor) {
    if (!actor->is_trial) quests_recount(world, actor);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
}

/* Each of the three returns how many are left over. */

static int64_t top_up(struct world *world, struct actor *actor, const struct item_def *def,
                      enum place place, int64_t count) {
    EACH (item, &actor->items) {
        if (item->def != def || item->place != place || item->count >= def->stack) continue;
        const int64_t added = whole_min(count, def->stack - item->count);
        item_set_count(world, actor, item, item->count + added);
        count -= added;
    }
    return count;
}

static int64_t fill_cells(struct world *world, struct actor *actor, const struct item_def *def,
                          int64_t count) {
    struct cells cells = cells_of(world, actor);
    for (uint32_t cell = 0; count && (cell = cells_claim_next(&cells)) != NO_CELL;) {
        struct item *item = item_create(world, actor, def, whole_min(count, def->stack));
        item->place = PLACE_BAG;
        item->position = cell;
        count -= item->count;
    }
    return count;
}

static int64_t fill_overflow(struct world *world, struct actor *actor, const struct item_def *def,
                             int64_t count) {
    count = top_up(world, actor, def, PLACE_OVERFLOW, count);
    while (count && actor->items.count < ITEM_STACKS_MAX)
        count -= item_create(world, actor, def, whole_min(count, def->stack))->count;
    return count;
}

static void pile(struct world *world, struct actor *actor, const struct item_def *def,
                 int64_t count) {
    struct error none;
    struct item *heap = item_choose(actor, (struct item_choice){.def = def}, PLACE_OVERFLOW, &none);
    if (heap) item_set_count(world, actor, heap, whole_min(heap->count + count, WHOLE_MAX));
    else item_create(world, actor, def, count);
}

void bag_give(struct world *world, struct actor *actor, const struct item_def *def, int64_t count) {
    const int64_t spilled =
        fill_cells(world, actor, def, top_up(world, actor, def, PLACE_BAG, count));
    const int64_t piled = spilled ? fill_overflow(world, actor, def, spilled) : 0;
    if (piled) pile(world, actor, def, piled);
    if (spilled && !actor->is_trial)
        report_event(world, (struct event){.kind = EVENT_OVERFLOW,
                                           .visible = VISIBLE_OWNER,
                                           .target = actor->id,
                                           .name = def->is.id,
                                           .amount = (double)spilled});
    holdings_changed(world, actor);
}

/* The smallest stack goes first; of equals, the last in the bag. */
static struct item *next_to_take(const struct actor *actor, const struct item_def *def) {
    struct item *best = NULL;
    EACH (item, &actor->items) {
        if (item->def != def || item->place != PLACE_BAG) continue;
        if (!best || item->count < best->count ||
            (item->count == best->count && item->position > best->position))
            best = item;
    }
    return best;
}

void bag_take(struct world *world, struct actor *actor, const struct item_def *def, int64_t count) {
    while (count) {
        struct item *item = next_to_take(actor, def);
        assert(item);
        const int64_t taken = whole_min(count, item->count);
        item_set_count(world, actor, item, item->count - taken);
        count -= taken;
    }
    holdings_changed(world, actor);
}

void bag_stow(struct world *world, struct actor *actor, uint64_t id) {
    struct item *item = item_find(actor, id);
    const struct item_def *def = item->def;
    int64_t left = top_up(world, actor, def, PLACE_BAG, item->count);
    const uint32_t cell = bag_free_cell(world, actor);
    if (left && left <= def->stack && cell != NO_CELL)
        item_move(world, actor, item, PLACE_BAG, cell);
    else left = fill_cells(world, actor, def, left);
    item_set_count(world, actor, item_find(actor, id), left);
}

void bag_refit(struct world *world, struct actor *actor) {
    struct cells cells = {.count = (uint32_t)world->content->game.bag.slots};
    ARRAY(struct item *) displaced = {0};
    EACH (item, &actor->items) {
        if (item->place == PLACE_BAG && !cells_claim(&cells, item->position))
            array_push(&displaced, item);
    }
    EACH_POINTER (item, &displaced) {
        const uint32_t cell = cells_claim_next(&cells);
        item_move(world, actor, item, cell == NO_CELL ? PLACE_OVERFLOW : PLACE_BAG,
                  cell == NO_CELL ? 0 : cell);
    }
    array_free(&displaced);
    for (uint32_t i = 0; i < actor->items.count; i++) {
        struct item *item = &actor->items.at[i];
        const int64_t excess = item->count - item->def->stack;
        if (item->place != PLACE_BAG || excess <= 0) continue;
        item_set_count(world, actor, item, item->def->stack);
        item_create(world, actor, item->def, excess);
    }
}
