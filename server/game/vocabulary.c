/* What content may tell the game to do, and ask of it. */
#include "game/actions/catalog.h"
#include "game/questions/questions.h"
#include "game/stats/modifiers.h"
#include "game/world/doors.h"

static const struct action_spec *const actions[] = {
    &damage_action,       &heal_action,
    &drain_action,        &kill_action,
    &revive_action,       &apply_action,
    &remove_action,       &dispel_action,
    &give_action,         &take_action,
    &loot_action,         &xp_action,
    &cue_action,          &wait_action,
    &teleport_action,     &if_action,
    &repeat_action,       &sequence_action,
    &selector_action,     &attempt_action,
    &invert_action,       &check_action,
    &await_action,        &tree_action,
    &graph_action,        &script_action,
    &set_action,          &signal_action,
    &turn_action,         &each_action,
    &pick_action,         &launch_action,
    &place_action,        &clear_action,
    &summon_action,       &dismiss_action,
    &dash_action,         &knockback_action,
    &approach_action,     &cast_action,
    &learn_action,        &forget_action,
    &interrupt_action,    &cooldown_action,
    &door_action,         &start_quest_action,
    &threat_action,       &fight_action,
    &wander_action,       &mute_action,
    &skill_points_action, &aspect_xp_action,
    &recruit_action,      &release_action,
    &unlock_action,       &end_run_action,
    &battle_action,       &end_battle_action,
    &tempo_action,        &counter_action,
    &webhook_action,      NULL,
};

static const struct question_spec *const questions[] = {actor_questions, deed_questions,
                                                        progress_questions, NULL};

const struct vocabulary game_vocabulary = {actions, questions, zone_is_solid_for, stat_read_scoped};
