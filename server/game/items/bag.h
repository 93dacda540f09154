/* Putting items into a character's bag, and taking them out. The key items count as in it. */
#pragma once

#include "game/items/cells.h"
#include "game/items/instances.h"

/* Stacks in all places together. Past this, plain items that overflow are piled on one stack of
 * their kind, and rolled ones lose their roll to join it. */
enum { ITEM_STACKS_MAX = 10000 };

int64_t bag_count(const struct actor *actor, const struct item_def *def);
/* How many like `item` would fit in the bag or the stash. It stops counting at the item's own
 * count. */
int64_t bag_room_in(const struct world *world, const struct actor *actor, const struct item *item,
                    enum place place);
bool bag_refuse_full(const struct item_def *def, int64_t count, int64_t room, struct error *error);
bool bag_check_room(const struct world *world, const struct actor *actor, const struct item *item,
                    struct error *error);
bool bag_check_has(const struct actor *actor, const struct item_def *def, int64_t count,
                   struct error *error);

/* Fills like stacks, then free cells; the rest goes to overflow. It takes over the item's roll. An
 * item that has an id keeps it, unless it merges. Follow it with holdings_changed. */
void bag_receive(struct world *world, struct actor *actor, struct item item);
/* The bag holds that many. Takes plain ones first, from the smallest stack, to free cells. */
void bag_take(struct world *world, struct actor *actor, const struct item_def *def, int64_t count);
/* Moves as much of a stack as fits from wherever it is into the bag or the stash. It keeps its id
 * unless it merges. Returns how many are left where they were. */
int64_t bag_stow(struct world *world, struct actor *actor, uint64_t id, enum place place);
