/* Skill trees. Unspent points are derived: what the levels and the game gave, less what the learned
 * skills cost today. */
#pragma once

#include "game/commands.h"

extern const struct command_spec skill_learn_command;

int64_t skills_rank(const struct actor *actor, const struct skill_def *skill);
int64_t skills_spent(const struct actor *actor);

static inline int64_t skills_unspent(const struct actor *actor) {
    return actor->level_skill_points + actor->given_skill_points - skills_spent(actor);
}

/* Whether it could learn the next rank now. */
bool skills_check_next(struct world *world, struct actor *actor, const struct skill_def *skill,
                       struct error *error);
/* Its level has been set, or has risen. */
void skills_follow_level(struct world *world, struct actor *actor);
/* Settle the actor's values after either. */
void skills_give_points(struct world *world, struct actor *actor, int64_t points);
void skills_forget_all(struct world *world, struct actor *actor);
/* After a load: keeps what today's trees allow and its points pay for, which refunds the rest. */
void skills_restored(struct world *world, struct actor *actor);
