/* Taking back a player's deeds of this turn. One can be taken back if it was over within its own
 * step, drew nothing, revealed nothing, and changed only what a memento holds. */
#pragma once

#include "game/battle/battle.h"

enum { UNDO_STEPS_MAX = 16 };

/* What a deed must leave as it was. */
struct undo_witness {
    uint64_t random, next_id, fibers, hidings, shared_changes;
    uint64_t perceived; /* a bit for each fighter */
    uint32_t changes;
    struct undo_step step;
};

/* Around a player's command. */
struct undo_witness undo_begin(struct world *world, struct battle *battle,
                               const struct actor *player);
void undo_end(struct world *world, struct battle *battle, const struct actor *player,
              struct undo_witness *witness, bool is_done);

/* There is something to take back. */
void undo_last(struct world *world, struct battle *battle);
void undo_forget(struct world *world, struct battle *battle);
