/* What lasts on the account: unlocks, achievements and play time. */
#pragma once

#include "game/commands.h"

extern const struct command_spec play_time_command;

/* The wall time at which it was earned, or 0. `estate` may be NULL. */
int64_t honors_earned_ms(const struct estate *estate, const struct honor_def *def);
/* Does nothing if its account has it. */
void honors_grant(struct world *world, struct actor *character, const struct honor_def *def);
/* Grants those whose `when` holds. */
void honors_review(struct world *world, struct actor *character);
/* For a loader. */
void honors_restore(const struct content *content, struct estate *estate,
                    const struct honor_def *def, int64_t wall_ms);

static inline int64_t play_time_of_character_ms(const struct world *world,
                                                const struct actor *character) {
    return character->played_ms + (character->present ? world->now_ms - character->entered_ms : 0);
}

/* Only one character of an account is in the world at a time. */
static inline int64_t play_time_of_account_ms(const struct world *world,
                                              const struct actor *character) {
    return character->estate->played_ms + play_time_of_character_ms(world, character) -
           character->played_ms;
}
