/* Handing a character items or currency that the game makes. */
#pragma once

#include "game/items/bag.h"

bool goods_check_room(const struct world *world, const struct actor *actor,
                      const struct goods *goods, int64_t count, struct error *error);
/* Items that do not fit overflow, and currency stops at its cap. A trial gets plain items, which
 * take the same room, and draws nothing. */
void goods_give(const struct scene *scene, struct actor *actor, const struct goods *goods,
                int64_t count);
/* The item level that the goods would have for the scene's holder. */
double goods_level(const struct scene *scene, const struct goods *goods);
