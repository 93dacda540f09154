/* Every action. To add one, declare it here, define it beside its function, and list it in
 * game/vocabulary.c. */
#pragma once

#include "content/kinds/shapes.h"
#include "game/logic/plans.h"
#include "game/space/areas.h"

extern const struct action_spec damage_action, heal_action, drain_action, kill_action,
    revive_action, apply_action, remove_action, dispel_action, give_action, take_action,
    loot_action, xp_action, cue_action, wait_action, teleport_action, if_action, repeat_action,
    sequence_action, selector_action, attempt_action, invert_action, check_action, await_action,
    tree_action, graph_action, script_action, set_action, signal_action, turn_action, each_action,
    pick_action, launch_action, place_action, clear_action, summon_action, dismiss_action,
    dash_action, knockback_action, approach_action, cast_action, learn_action, forget_action,
    interrupt_action, cooldown_action, door_action, start_quest_action, threat_action, fight_action,
    wander_action, mute_action, skill_points_action, aspect_xp_action, recruit_action,
    release_action, unlock_action, end_run_action, battle_action, end_battle_action, tempo_action,
    counter_action, webhook_action;

/* Whom an `each` with those arguments would run on. Free it afterwards. */
struct finds targeting_find(struct act *act, const void *arguments);

bool exchange_check_deferred(const struct act *act, const struct planned *step,
                             struct error *error);
void exchange_give(const struct act *act, struct actor *actor, const void *arguments,
                   int64_t count);
