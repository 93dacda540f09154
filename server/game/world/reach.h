/* Whom and what a player may aim at. */
#pragma once

#include "game/world.h"

/* NULL, with a not_found, unless that actor is in the asker's zone, and not hidden from it. */
struct actor *reach_find(struct world *world, const struct actor *asker, actor_id id,
                         struct error *error);
/* Inclusive, and with the game's tolerance. `noun` is static, and says what `owner` is. */
bool reach_check(const struct world *world, const struct actor *asker, struct point to,
                 double range, const char *noun, const struct definition *owner,
                 struct error *error);
/* A living actor of that definition must be within `talk_range`, unless `def` is NULL. */
bool reach_check_near(struct world *world, const struct actor *asker, const struct actor_def *def,
                      struct error *error);
bool reach_check_sight(const struct world *world, const struct actor *asker, struct point to,
                       struct error *error);
/* Another that is alive and within `talk_range`. `verb` is "use" or "talk to". */
struct actor *reach_find_near(struct world *world, const struct actor *asker, actor_id id,
                              const char *verb, struct error *error);
/* Always false. */
bool reach_refuse_walled(struct error *error);
