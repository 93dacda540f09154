/* Item instances. Each is in exactly one place, and every change to who holds how many goes through
 * here, which is what writes the ledger. End a change made of these steps with holdings_changed. On
 * a trial they tell nobody, own no roll and leave the stash alone. For a unit, they work on its
 * leader's items. */
#pragma once

#include "content/op.h"
#include "game/world.h"

/* Of the character, or in its account's stash. The pointers last until its items next change. */
struct item *item_find(const struct actor *actor, uint64_t id);
struct item *item_list_find(const struct item_list *list, uint64_t id);
/* An instance anywhere, or the first of a definition in `place`; the bag includes the key items.
 * NULL, with a not_found, if there is none. */
struct item *item_choose(const struct actor *actor, struct item_choice choice, enum place place,
                         struct error *error);

/* For an item that is equipped: the character, or the unit that wears it. */
struct actor *item_wearer(const struct actor *actor, const struct item *item);
/* Refuses one that another of the roster wears. */
bool item_check_own(const struct actor *actor, const struct item *item, struct error *error);

static inline bool item_is_carried(const struct item *item) {
    return item->place == PLACE_BAG || item->place == PLACE_KEYS;
}

static inline bool item_is_bound(const struct item *item) {
    return item->is_bound || item->def->binds == BINDS_ON_PICKUP || item->def->of_run;
}

static inline bool items_stack(const struct item *a, const struct item *b) {
    return a->def == b->def && !a->roll && !b->roll && a->is_bound == b->is_bound &&
           a->def->stack > 1;
}

/* It must be in the bag, and be no key item; for `to_others`, not bound either. `verb` is "sold"...
 */
bool item_check_can_part(const struct item *item, const char *verb, bool to_others,
                         struct error *error);
bool item_check_count(const struct item *item, int64_t count, struct error *error);

/* At 0 the instance ends. */
void item_set_count(struct world *world, struct actor *actor, struct item *item, int64_t count);
/* Returns where it is now kept. */
struct item *item_move(struct world *world, struct actor *actor, struct item *item,
                       enum place place, uint32_t position);
/* Puts it in overflow, and takes over its roll. With no id, it gets a new one. */
struct item *item_insert(struct world *world, struct actor *actor, struct item item);
/* Hands over `count` of it. All of it keeps its id and its roll; a part has no id. */
struct item item_extract(struct world *world, struct actor *actor, struct item *item,
                         int64_t count);
void holdings_changed(struct world *world, struct actor *actor);

void ledger_note(struct world *world, const struct actor *actor, const struct item *item,
                 const struct definition *def, int64_t change);
void item_roll_free(struct item_roll *roll);
void item_list_free(struct item_list *list);
