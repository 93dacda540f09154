/* Every action. To add one, declare it here, define it beside its function, and list it in
 * game/vocabulary.c. */
#pragma once

#include "content/reader.h"
#include "game/actions/actions.h"

extern const struct action_spec damage_action, heal_action, drain_action, revive_action,
    apply_action, remove_action, dispel_action, give_action, take_action, xp_action, cue_action,
    wait_action, teleport_action;

bool exchange_check_deferred(struct world *world, struct plan *plan, const struct planned *step,
                             struct error *error);
void exchange_give(struct world *world, struct actor *actor, const void *arguments, int64_t count);
