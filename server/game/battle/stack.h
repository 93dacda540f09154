/* The resolution stack. A cast that has been paid for waits on it in place of a wind-up. The other
 * side may respond; when it does not, the top resolves, and is checked again then. */
#pragma once

#include "game/battle/battle.h"

bool stack_check_response(const struct actor *caster, struct error *error);
void stack_push(struct world *world, struct actor *caster, const struct cast *cast);
/* A player of the side with priority who has a response that it could cast, or NULL. */
struct battle_player *stack_find_responder(struct world *world, const struct battle *battle);
void stack_resolve_top(struct world *world, struct battle *battle);
/* Removes the top, if it has that tag, which may be NULL. False if nothing was removed. */
bool stack_counter(struct world *world, struct battle *battle, actor_id by,
                   const struct tag_def *tag);
