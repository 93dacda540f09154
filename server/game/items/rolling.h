/* Makes an item out of a base type: its rarity, perhaps a unique in its place, and its affixes. */
#pragma once

#include "game/world.h"

/* Whether each one made of these goods is an instance with a roll of its own. */
bool goods_are_rolled(const struct goods *goods);
/* One such item, which nobody holds yet. The scene's holder is the finder, and its item level is
 * set. */
struct item rolling_make(const struct scene *scene, const struct goods *goods);

/* Its own rarity, or its definition's. May be NULL. */
const struct rarity_def *item_rarity(const struct item *item);
/* Puts the item's level and value into the scene. */
void item_show(struct scene *scene, const struct item *item);

/* The index that a draw lands on; `count` if no weight is above 0. */
uint32_t draw_by_weight(struct random *random, const double *weights, uint32_t count);
