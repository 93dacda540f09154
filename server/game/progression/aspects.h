/* Aspects are items in slots of their own. An aspect's tier and experience belong to the character,
 * so every copy shares them, whoever of its roster wears it. */
#pragma once

#include "game/commands.h"

extern const struct command_spec aspect_upgrade_command;

/* Zeroed if it has made no progress with that one. */
struct mastery aspects_mastery(const struct actor *actor, const struct item_def *def);
void aspects_add_xp(struct world *world, struct actor *actor, const struct item_def *def,
                    int64_t xp);
void aspects_forget(struct world *world, struct actor *character, const struct item_def *def);

bool aspects_have_synergy(const struct content *content, const struct actor *actor,
                          const struct synergy_def *synergy);
/* Adds the tiers and synergies of what it wears to its gear sources. */
void aspects_add_sources(struct world *world, struct actor *actor);
bool aspects_check_not_worn(const struct content *content, const struct actor *actor,
                            const struct item_def *def, const struct slot_def *slot,
                            struct error *error);
/* Of `count` that the game is about to hand over, how many would need room in the bag. */
int64_t aspects_count_kept(const struct content *content, const struct actor *actor,
                           const struct item_def *def, int64_t count);
/* Of `count` that the game is about to hand over, turns the duplicates into what the game says.
 * Returns how many are left to hand over. */
int64_t aspects_convert_duplicates(struct world *world, struct actor *actor,
                                   const struct item_def *def, int64_t count);
