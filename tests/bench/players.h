/* Brings bots into the benchmark's game, by the requests that any client would send. */
#pragma once

#include "base/point.h"
#include "load.h"

enum {
    ALONE = 1,
    GROUP_SPACING = 70, /* further than anyone sees */
    GROUPS_IN_A_ROW = 128,
};

/* Where the group of the player with that index stands. */
static inline struct point players_post(uint32_t index, uint32_t group) {
    const uint32_t row = index / group / GROUPS_IN_A_ROW;
    return (struct point){GROUP_SPACING * (1.0 + index / group % GROUPS_IN_A_ROW),
                          GROUP_SPACING * (1.0 + row)};
}

/* Each logs in, enters with a new character, goes to its post and puts on its hood. Nothing is left
 * unsaved. `group` is how many share a post. */
void players_enter(struct load *load, uint32_t group);

/* A listener that keeps a bot's session and its character's id. */
void players_note_identity(struct load *load, struct bot *bot, struct frame frame);

/* Asks for whichever of the hood and the helm it is not wearing. */
void players_swap_hats(struct load *load, struct bot *bot);

/* All the others subscribe to the first. */
void players_follow_first(struct load *load);

/* Ends the run unless each sees exactly that many others. */
void players_expect_in_view(struct load *load, uint32_t others);
