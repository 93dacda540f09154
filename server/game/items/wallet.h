/* A character's currencies. */
#pragma once

#include "game/world.h"

/* Both refuse what wallet_add could not do in full. */
bool wallet_check_room(const struct actor *actor, const struct currency_def *currency,
                       int64_t count, struct error *error);
bool wallet_check_has(const struct actor *actor, const struct currency_def *currency, int64_t count,
                      struct error *error);
/* Adds as much as the cap allows. A negative `count` takes, and the wallet holds that much. */
void wallet_add(struct world *world, struct actor *actor, const struct currency_def *currency,
                int64_t count);
