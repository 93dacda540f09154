/* When each ability can be cast again. */
#pragma once

#include "game/alarms.h"

/* NULL if it has none. */
struct cooldown *cooldown_find(const struct actor *actor, const struct ability_def *ability);
int64_t cooldown_left_ms(const struct world *world, const struct actor *actor,
                         const struct ability_def *ability);
void cooldown_start(struct world *world, struct actor *actor, const struct ability_def *ability,
                    int64_t duration_ms);
void cooldowns_on_end(struct world *world, struct actor *actor, uint64_t key);
void cooldowns_retime(struct world *world, struct actor *actor, struct retiming retiming);
