#include "game/commands.h"

#include "game/abilities/cast_commands.h"
#include "game/battle/battle_commands.h"
#include "game/economy/crafting.h"
#include "game/economy/ground.h"
#include "game/economy/shops.h"
#include "game/economy/trade_commands.h"
#include "game/items/arranging.h"
#include "game/items/equipment.h"
#include "game/items/item_commands.h"
#include "game/party/chat.h"
#include "game/party/party_commands.h"
#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/progression/respec.h"
#include "game/progression/runs.h"
#include "game/progression/skills.h"
#include "game/quests/dialogue.h"
#include "game/quests/quest_commands.h"
#include "game/roster/roster_commands.h"
#include "game/stats/levels.h"
#include "game/world/move_commands.h"
#include "game/world/using.h"

const struct command_spec *const game_commands[] = {
    &equip_command,
    &unequip_command,
    &item_use_command,
    &item_destroy_command,
    &item_claim_command,
    &item_move_command,
    &item_split_command,
    &item_drop_command,
    &item_pick_up_command,
    &shop_buy_command,
    &shop_sell_command,
    &shop_buy_back_command,
    &craft_command,
    &trade_open_command,
    &trade_offer_command,
    &trade_accept_command,
    &trade_cancel_command,
    &allocate_command,
    &cast_command,
    &cast_stop_command,
    &move_command,
    &move_report_command,
    &use_command,
    &talk_command,
    &dialogue_choose_command,
    &dialogue_leave_command,
    &quest_accept_command,
    &quest_turn_in_command,
    &quest_abandon_command,
    &party_invite_command,
    &party_accept_command,
    &party_decline_command,
    &party_leave_command,
    &party_kick_command,
    &party_promote_command,
    &chat_command,
    &chat_block_command,
    &chat_unblock_command,
    &skill_learn_command,
    &respec_command,
    &respec_price_command,
    &aspect_upgrade_command,
    &roster_swap_command,
    &roster_activate_command,
    &roster_bench_command,
    &roster_release_command,
    &run_start_command,
    &run_next_command,
    &run_abandon_command,
    &play_time_command,
    &battle_challenge_command,
    &battle_end_turn_command,
    &battle_pass_command,
    &battle_undo_command,
    &battle_flee_command,
    &battle_concede_command,
    &battle_auto_command,
    NULL,
};

/* NULL, with the error, if nobody can. */
static struct actor *find_doer(const struct command_spec *spec, const struct command *command) {
    struct actor *doer = command->actor;
    if (command->unit && command->unit != doer->id)
        doer = roster_choose(doer, command->unit, command->error);
    else if (!command->unit && doer->battle && spec->in_battle == BATTLE_DEED)
        doer = battle_default_doer(doer);
    if (!doer) return NULL;
    if (spec->in_battle == BATTLE_DEED && doer->leader && !doer->present)
        error_set(command->error, ERROR_WRONG_STATE, NULL, "%s is in reserve", actor_name(doer));
    else if (doer->dead && !spec->when_dead && doer->leader)
        error_set(command->error, ERROR_WRONG_STATE, NULL, "%s is dead", actor_name(doer));
    else if (doer->dead && !spec->when_dead)
        error_set(command->error, ERROR_WRONG_STATE, NULL, "you are dead");
    else return doer;
    return NULL;
}

bool command_run(const struct command_spec *spec, const struct command *command,
                 const void *arguments) {
    struct world *world = command->world;
    struct command own = *command;
    own.actor = find_doer(spec, command);
    if (!own.actor) return false;
    /* Checking may draw, and a refusal must not let a player shop around for a good draw. */
    const struct random before = world->random;
    world_begin_step(world);
    if (spec->op.name) world->cause.name = spec->op.name;
    const bool done = command->actor->battle ? battle_run_command(spec, &own, arguments)
                                             : spec->handle(&own, arguments);
    world_end_step(world);
    if (!done || spec->is_query) world->random = before;
    return done;
}
