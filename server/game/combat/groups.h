/* Effects on the world, a faction, a party or a battle. A group has one instance of each, and lends
 * a copy to every member for as long as it is one. They end at a restart. */
#pragma once

#include "game/combat/effects.h"

enum group_level {
    GROUP_OF_ACTOR,
    GROUP_OF_PARTY,
    GROUP_OF_FACTION,
    GROUP_OF_WORLD,
    GROUP_OF_BATTLE
};

/* Where several nodes share the game: whether a group bears an effect, as of one change. */
struct bearing {
    enum group_level level;
    const struct faction_def *faction;
    uint64_t party;
    struct effect_stamp stamp;
    const struct effect *effect; /* NULL if it does not */
};

void groups_open(struct world *world);
void groups_free(struct world *world);
void group_free(struct group *group);

/* Both go by the act's subject. One with no party or faction is a group of its own. */
void groups_apply(const struct act *act, enum group_level level, struct application application);
void groups_remove(const struct act *act, enum group_level level, const struct effect_def *def);

void group_lend_all(struct world *world, const struct group *group, struct actor *member);
/* For an actor that has entered the world. */
void groups_admit(struct world *world, struct actor *actor);

/* Tell other nodes all that there is to know: of the world and the factions, or of a party. */
void groups_tell_world(struct world *world, uint64_t node);
void groups_tell_party(struct world *world, uint64_t party);
/* One that is reported names only its group and its definition. This fills in the rest as it is
 * now. False if the group has gone. */
bool groups_describe(const struct world *world, struct bearing *bearing);
/* Unless this node knows of a later change. */
void groups_adopt(struct world *world, const struct bearing *bearing);
