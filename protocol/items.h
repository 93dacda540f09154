/* An item, as clients are told of it wherever it is. */
#pragma once

#include "game/world.h"

/* `rarity`, `level` and `affixes`, as far as it has them. */
void item_write_roll(struct buffer *out, const struct item *item);
/* The same, after `def` and `count`. */
void item_write_members(struct buffer *out, const struct item *item);
/* The members of `trade`, as one side sees it. */
void trade_write_members(struct buffer *out, const struct world *world, const struct actor *actor);
