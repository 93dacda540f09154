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

void quests_note_kill(struct world *world, struct actor *actor, const struct actor_def *victim);
void quests_note_talk(struct world *world, struct actor *actor, const struct actor_def *other);
/* Counts the bag again, for `collect`. Settle the actor's values afterwards. */
void quests_recount(struct world *world, struct actor *actor);
/* After a load, when the quests may have been edited. */
void quests_restored(struct world *world, struct actor *actor);
void quests_on_review(struct world *world, struct actor *actor, uint64_t key);
