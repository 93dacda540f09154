/* A character's items. Each instance is in exactly one place: a cell of the bag, a slot, or
 * overflow. */
#pragma once

#include "content/op.h"
#include "game/world.h"

/* Stacks in all places together. Past this, what overflows is piled on one stack of its kind. */
enum { ITEM_STACKS_MAX = 10000 };
#define NO_CELL UINT32_MAX

/* The pointers last until the actor's items next change. */
struct item *item_find(const struct actor *actor, uint64_t id);
/* An instance anywhere, or the first of a definition in `place`. NULL, with a not_found, if none.
 */
struct item *item_choose(const struct actor *actor, struct item_choice choice, enum place place,
                         struct error *error);

int64_t bag_count(const struct actor *actor, const struct item_def *def);
int64_t bag_room(const struct world *world, const struct actor *actor, const struct item_def *def);
uint32_t bag_free_cell(const struct world *world, const struct actor *actor);
bool bag_refuse_full(const struct item_def *def, int64_t count, int64_t room, struct error *error);
bool bag_check_has(const struct actor *actor, const struct item_def *def, int64_t count,
                   struct error *error);

/* Fills like stacks, then free cells; the rest goes to overflow. */
void bag_give(struct world *world, struct actor *actor, const struct item_def *def, int64_t count);
/* The bag holds that many. Takes from the smallest stack first, to free cells where it can. */
void bag_take(struct world *world, struct actor *actor, const struct item_def *def, int64_t count);
/* Moves as much of a stack as fits from wherever it is into the bag. It keeps its id unless it
 * merges. */
void bag_stow(struct world *world, struct actor *actor, uint64_t id);
/* After a load: whatever no longer fits where it was goes to overflow, or to a free cell. */
void bag_refit(struct world *world, struct actor *actor);

/* The steps that the functions above are made of. End a change made of them with holdings_changed.
 */
void item_set_count(struct world *world, struct actor *actor, struct item *item, int64_t count);
void item_move(struct world *world, struct actor *actor, struct item *item, enum place place,
               uint32_t position);
/* A new stack, with a new id, in overflow. */
struct item *item_create(struct world *world, struct actor *actor, const struct item_def *def,
                         int64_t count);
void holdings_changed(struct world *world, struct actor *actor);
