/* A character's progress in its quests. */
#pragma once

#include "game/logic/plans.h"

/* NULL if it was never accepted, or was abandoned. */
struct quest *quest_find(const struct actor *actor, const struct quest_def *def);
/* Active, with no progress, and without telling anyone. */
struct quest *quest_add(struct actor *actor, const struct quest_def *def);
void quest_begin(struct world *world, struct actor *actor, const struct quest_def *def);
void quest_abandon(struct world *world, struct actor *actor, struct quest *quest);
/* Takes the collected items and gives the rewards, as one change; or refuses if they would not fit.
 */
bool quest_turn_in(struct world *world, struct actor *actor, struct quest *quest,
                   struct error *error);

/* Something was done. `deed` has the one member set by which an objective would ask for it. */
void quests_note(struct world *world, struct actor *actor, const struct objective_def *deed,
                 int64_t count);
/* The lowest stage that has an objective still to be met, or else the last. */
int64_t quest_stage(const struct quest *quest);
/* The wall time from which one that is done can be accepted again, or FOREVER. */
int64_t quest_again_ms(const struct content *content, const struct quest *quest);
/* Its status and its `requires` allow accepting it. It does not look for the giver. */
bool quest_check_available(struct world *world, struct actor *actor, const struct quest_def *def,
                           struct error *error);
bool quest_refuse_status(const struct quest_def *def, const struct quest *quest,
                         struct error *error);
/* Counts the bag again, for `collect`. Settle the actor's values afterwards. */
void quests_recount(struct world *world, struct actor *actor);
/* After a load, when the quests may have been edited. */
void quests_restored(struct world *world, struct actor *actor);
void quests_on_review(struct world *world, struct actor *actor, uint64_t key);
