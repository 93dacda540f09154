#include "game/items/instances.h"

#include <inttypes.h>

#include "game/economy/trade.h"
#include "game/items/equipment.h"
#include "game/quests/quests.h"
#include "game/roster/roster.h"
#include "game/stats/values.h"

const char *const place_names[] = {"bag", "equipped", "overflow", "stash", "keys", NULL};

static uint32_t index_of(const struct item_list *list, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (list->at[middle].id < id) low = middle + 1;
        else high = middle;
    }
    return low;
}

struct item *item_list_find(const struct item_list *list, uint64_t id) {
    const uint32_t index = index_of(list, id);
    return index < list->count && list->at[index].id == id ? &list->at[index] : NULL;
}

struct item *item_find(const struct actor *actor, uint64_t id) {
    actor = actor_keeper(actor);
    struct item *item = item_list_find(&actor->items, id);
    return item || !actor->estate ? item : item_list_find(&actor->estate->stash, id);
}

struct actor *item_wearer(const struct actor *actor, const struct item *item) {
    EACH_POINTER (unit, &actor_keeper(actor)->units) {
        if (unit->id == item->wearer) return unit;
    }
    return actor_keeper(actor);
}

bool item_check_own(const struct actor *actor, const struct item *item, struct error *error) {
    const struct actor *wearer = item_wearer(actor, item);
    return item->place != PLACE_EQUIPPED || wearer->id == actor->id ||
           refuse_with(error, ERROR_WRONG_STATE,
                       DETAILS(TEXT_DETAIL("item", item->def->is.id),
                               TEXT_DETAIL("reason", "worn_by_another")),
                       "%s is wearing that %s; unequip it first", actor_name(wearer),
                       item->def->is.id);
}

static struct item_list *list_for(const struct actor *actor, enum place place) {
    actor = actor_keeper(actor);
    return place == PLACE_STASH ? &actor->estate->stash : (struct item_list *)&actor->items;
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
    EACH (item, list_for(actor, place)) {
        const bool is_there = place == PLACE_BAG ? item_is_carried(item) : item->place == place;
        if (item->def == choice.def && is_there && (!first || item->position < first->position))
            first = item;
    }
    if (!first)
        error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("item", choice.def->is.id)),
                  "there is no %s in your %s", choice.def->is.id, place_names[place]);
    return first;
}

bool item_check_can_part(const struct item *item, const char *verb, bool to_others,
                         struct error *error) {
    const char *id = item->def->is.id;
    if (item->def->is_key || (to_others && item_is_bound(item)))
        return refuse_with(error, ERROR_FORBIDDEN,
                           DETAILS(TEXT_DETAIL("item", id),
                                   TEXT_DETAIL("reason", item->def->is_key ? "key" : "bound")),
                           "that %s is %s, and cannot be %s", id,
                           item->def->is_key ? "a key item" : "bound to you", verb);
    return item->place == PLACE_BAG ||
           refuse_with(
               error, ERROR_WRONG_STATE,
               DETAILS(TEXT_DETAIL("item", id), TEXT_DETAIL("place", place_names[item->place])),
               "that %s must be in your bag to be %s", id, verb);
}

bool item_check_count(const struct item *item, int64_t count, struct error *error) {
    return count <= item->count ||
           refuse_with(error, ERROR_NOT_ENOUGH,
                       DETAILS(TEXT_DETAIL("item", item->def->is.id), NUMBER_DETAIL("need", count),
                               NUMBER_DETAIL("have", item->count)),
                       "that stack holds %" PRId64 " %s, not %" PRId64, item->count,
                       item->def->is.id, count);
}

void ledger_note(struct world *world, const struct actor *actor, const struct item *item,
                 const struct definition *def, int64_t change) {
    if (actor->is_trial || !change) return;
    actor = actor_keeper(actor);
    array_push(&world->ledger,
               (struct ledger_entry){
                   actor->account, item && item->place == PLACE_STASH ? 0 : actor->id,
                   item ? item->id : 0, def->id, change, world_wall_ms(world), world->cause});
}

void item_roll_free(struct item_roll *roll) {
    if (roll) free(roll->saved);
    free(roll);
}

void item_list_free(struct item_list *list) {
    EACH (item, list) item_roll_free(item->roll);
    array_free(list);
}

static void unlist(struct actor *actor, const struct item *item) {
    struct item_list *list = list_for(actor, item->place);
    array_remove(list, item - list->at);
}

static struct item *enlist(struct actor *actor, struct item item) {
    struct item_list *list = list_for(actor, item.place);
    const uint32_t index = index_of(list, item.id);
    array_insert(list, index, item);
    return &list->at[index];
}

void item_set_count(struct world *world, struct actor *actor, struct item *item, int64_t count) {
    if (count == item->count) return;
    actor = actor_keeper(actor);
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, item->id, PARTS_ITEM_COUNT);
    ledger_note(world, actor, item, &item->def->is, count - item->count);
    item->count = count;
    if (count) return;
    if (!actor->is_trial) item_roll_free(item->roll);
    unlist(actor, item);
}

static uint32_t parts_of_place(enum place place) {
    return place == PLACE_BAG || place == PLACE_STASH ? PARTS_ITEM_CELL
           : place == PLACE_EQUIPPED                  ? PARTS_ITEM_SLOT
                                                      : 0;
}

struct item *item_move(struct world *world, struct actor *actor, struct item *item,
                       enum place place, uint32_t position) {
    const actor_id wearer = place == PLACE_EQUIPPED && actor->leader ? actor->id : 0;
    actor = actor_keeper(actor);
    const uint32_t parts = parts_of_place(item->place) | parts_of_place(place) |
                           (place == item->place ? 0 : PARTS_ITEM_PLACE);
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, item->id, parts);
    struct item moved = *item;
    moved.wearer = wearer;
    moved.place = place;
    moved.position = position;
    if ((place == PLACE_STASH) == (item->place == PLACE_STASH)) {
        *item = moved;
        return item;
    }
    ledger_note(world, actor, item, &item->def->is, -item->count);
    ledger_note(world, actor, &moved, &item->def->is, item->count);
    unlist(actor, item);
    return enlist(actor, moved);
}

struct item *item_insert(struct world *world, struct actor *actor, struct item item) {
    actor = actor_keeper(actor);
    /* A trial's ids are far above any real one. */
    const uint64_t last = actor->items.count ? actor->items.at[actor->items.count - 1].id : 0;
    const uint32_t parts = PARTS_NEW | (item.id ? PARTS_ITEM_RETURNED : 0);
    if (!item.id) item.id = actor->is_trial ? (last | UINT64_C(1) << 62U) + 1 : world_new_id(world);
    if (!actor->is_trial) world->work_left--;
    item.place = PLACE_OVERFLOW;
    item.position = 0;
    item.wearer = 0;
    touch_parts(world, actor, CHANGE_ITEM, VISIBLE_OWNER, item.id, parts);
    ledger_note(world, actor, &item, &item.def->is, item.count);
    return enlist(actor, item);
}

struct item item_extract(struct world *world, struct actor *actor, struct item *item,
                         int64_t count) {
    struct item taken = *item;
    taken.count = count;
    if (count < item->count) {
        taken.id = 0;
        taken.roll = NULL;
    } else {
        item->roll = NULL;
    }
    item_set_count(world, actor, item, item->count - count);
    return taken;
}

void holdings_changed(struct world *world, struct actor *actor) {
    if (!actor->is_trial) {
        actor = actor_keeper(actor);
        quests_recount(world, actor);
        if (actor->trade) trade_review(world, actor);
        roster_pass_on(world, actor);
    }
    equipment_review_relics(world, actor);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
}
