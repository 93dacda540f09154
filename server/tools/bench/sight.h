/* The part of a client's copy that a bot goes by: itself, its items and quests, and a few of the
 * actors that are not players. */
#pragma once

#include "base/json_writer.h"
#include "tools/bench/lore.h"

enum { SIGHT_OTHERS_MAX = 24 };

struct sight {
    char id[NUMBER_TEXT_BYTES]; /* its character's */
    json_t *self, *others, *items, *quests;
};

/* Makes it empty, as a zeroed one must be before use. */
void sight_reset(struct sight *sight);
void sight_free(struct sight *sight);

/* Takes a frame's `state`. False if that is not JSON. */
bool sight_patch(struct sight *sight, const struct lore *lore, struct span state,
                 struct arena *scratch);
