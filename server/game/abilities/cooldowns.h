/* When each ability can be cast again: its charges, and the cooldowns that it shares. */
#pragma once

#include "game/alarms.h"

/* Both are NULL if it is not running. */
struct cooldown *cooldown_find(const struct actor *actor, const struct ability_def *ability);
struct shared_cooldown *shared_cooldown_find(const struct actor *actor,
                                             const struct cooldown_def *def);

/* In these, the scene is an ability_scene. */
int64_t cooldown_charges_left(const struct scene *scene);
/* Until it has a charge, and no shared cooldown. `*shared` is the one to blame, or NULL. */
int64_t cooldown_left_ms(const struct scene *scene, const struct cooldown_def **shared);
void cooldowns_spend(const struct scene *scene);
void cooldowns_refund(const struct scene *scene);

/* Both replace what was left. At 0, a charge comes back. */
void cooldown_set(struct world *world, struct actor *actor, struct cooldown cooldown,
                  int64_t left_ms);
void shared_cooldown_set(struct world *world, struct actor *actor, const struct cooldown_def *def,
                         int64_t left_ms);

void cooldowns_on_end(struct world *world, struct actor *actor, uint64_t key);
void cooldowns_on_shared_end(struct world *world, struct actor *actor, uint64_t key);
void cooldowns_retime(struct world *world, struct actor *actor, struct retiming retiming);
