/* Hits and heals. Each lands on the act's subject, who is alive, and leaves its amount as the act's
 * result. */
#pragma once

#include "game/combat/stages.h"
#include "game/logic/runtime.h"

/* A miss fails nothing: its result is 0. `tags` are the hit's own. */
void damage_deal(struct act *act, struct hit *hit, const struct tag_list *tags);
void damage_heal(struct act *act, const struct pool_def *pool, double amount);
void damage_drain(struct act *act, const struct pool_def *pool, double amount);
