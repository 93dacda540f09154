/* The game's own schedules, where several nodes share it. The eldest fires one, and each other node
 * echoes it: it runs the same list, so that `each` reaches its own actors, but leaves out what the
 * list does to the whole world. */
#pragma once

#include "game/abroad/tidings.h"

/* Not before this may it fire here, so that a node which takes over keeps the rhythm. */
int64_t schedules_due_ms(const struct world *world, const struct hook *hook);
/* Its conditions have held. */
void schedules_run(struct world *world, const struct hook *hook);
void schedules_echo(struct world *world, const struct tiding *tiding);

/* Whether the eldest node has done this action already. One that is done for some actor is not. */
static inline bool schedules_is_echo(const struct act *act) {
    return act->scene.world->abroad.echo && !act->scene.roles[ROLE_HOLDER].id &&
           !act->scene.roles[ROLE_TARGET].id;
}
/* In place of such a `set`: the variable becomes what the eldest made it. */
void schedules_echo_variable(struct world *world, const struct variable_def *def);
