#include "game/battle/battle_commands.h"

#include "game/battle/ending.h"
#include "game/battle/starting.h"
#include "game/battle/turns.h"
#include "game/battle/undo.h"
#include "game/scene.h"
#include "game/world/reach.h"

struct actor *battle_default_doer(struct actor *player) {
    const struct combatant *current = battle_current(player->battle);
    if (current && current->player == player->id) return current->actor;
    EACH_POINTER (combatant, &player->battle->combatants) {
        if (combatant->player == player->id && !combatant->actor->dead) return combatant->actor;
    }
    return player;
}

static bool check_awaited(const struct command *command) {
    const struct actor *player = actor_keeper(command->actor);
    if (!player->battle)
        return refuse(command->error, ERROR_WRONG_STATE, "you are not in a battle");
    return turns_await(player->battle, battle_player(player->battle, player->id)) ||
           refuse_with(command->error, ERROR_WRONG_STATE,
                       DETAILS(TEXT_DETAIL("reason", "not_your_turn")), "it is not your turn");
}

static void note_answer(struct world *world, const struct actor *player) {
    battle_player(player->battle, player->id)->silences = 0;
    turns_stir(world, player->battle);
}

bool battle_run_command(const struct command_spec *spec, const struct command *command,
                        const void *arguments) {
    struct world *world = command->world;
    const struct actor *player = actor_keeper(command->actor);
    struct battle *battle = player->battle;
    if (spec->is_query || spec->in_battle == BATTLE_ANY_TIME)
        return spec->handle(command, arguments);
    if (spec->in_battle == BATTLE_NEVER)
        return refuse_with(command->error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "in_battle")),
                           "you cannot do that in a battle");
    if (!check_awaited(command)) return false;
    struct undo_witness witness = undo_begin(world, battle, player);
    const bool is_done = spec->handle(command, arguments);
    world_end_step(world);
    undo_end(world, battle, player, &witness, is_done);
    if (is_done) note_answer(world, player);
    return is_done;
}

static bool check_own_turn(const struct command *command) {
    return check_awaited(command) &&
           turns_check_turn(battle_default_doer(command->actor), command->error);
}

static bool handle_end_turn(const struct command *command, const void *given) {
    (void)given;
    if (!check_own_turn(command)) return false;
    command->actor->battle->turn.is_over = true;
    note_answer(command->world, command->actor);
    return true;
}

#define BATTLE_COMMAND(handler) .handle = (handler), .when_dead = true, .in_battle = BATTLE_ANY_TIME

const struct command_spec battle_end_turn_command = {
    .op = {"battle.end_turn", "Ends the turn of the player's fighter.", .keyed = true},
    BATTLE_COMMAND(handle_end_turn),
};

static bool handle_pass(const struct command *command, const void *given) {
    (void)given;
    if (!check_awaited(command)) return false;
    if (!command->actor->battle->stack.count)
        return refuse(command->error, ERROR_WRONG_STATE,
                      "nothing is on the stack; to end the turn, send battle.end_turn");
    command->actor->battle->has_passed = true;
    note_answer(command->world, command->actor);
    return true;
}

const struct command_spec battle_pass_command = {
    .op = {"battle.pass", "Makes no response, so the top of the stack resolves.", .keyed = true},
    BATTLE_COMMAND(handle_pass),
};

static bool handle_undo(const struct command *command, const void *given) {
    (void)given;
    if (!check_own_turn(command)) return false;
    struct battle *battle = command->actor->battle;
    if (!battle->def->undo)
        return refuse(command->error, ERROR_FORBIDDEN, "this battle has no undo");
    if (!battle->undo.count)
        return refuse(command->error, ERROR_WRONG_STATE, "there is nothing that can be taken back");
    undo_last(command->world, battle);
    note_answer(command->world, command->actor);
    return true;
}

const struct command_spec battle_undo_command = {
    .op = {"battle.undo",
           "Takes back this turn's last move or cast, if that drew nothing random and revealed "
           "nothing.",
           .keyed = true},
    BATTLE_COMMAND(handle_undo),
};

static bool handle_flee(const struct command *command, const void *given) {
    (void)given;
    if (!check_own_turn(command)) return false;
    struct battle *battle = command->actor->battle;
    struct actor *fighter = battle_default_doer(command->actor);
    if (!battle->def->flee)
        return refuse(command->error, ERROR_FORBIDDEN, "nobody can flee this battle");
    if (!turns_check_actions(fighter, 1, command->error)) return false;
    const struct scene scene = scene_of(command->world, fighter);
    const bool has_fled =
        formula_value(battle->def->flee, &scene) > random_fraction(&command->world->random);
    write_bool(command->result, "fled", has_fled);
    battle->turn.is_over = true;
    note_answer(command->world, command->actor);
    if (has_fled) battle_quit(command->world, command->actor, OUTCOME_FLED);
    return true;
}

const struct command_spec battle_flee_command = {
    .op = {"battle.flee",
           "Tries to leave the battle, with all the player's units. It needs an action, and ends "
           "the turn.",
           .keyed = true,
           .result = FIELDS({RESULT("fled"), FIELD_BOOL, "It worked.", .required = true})},
    BATTLE_COMMAND(handle_flee),
};

static bool check_in_battle(const struct command *command) {
    return command->actor->battle ||
           refuse(command->error, ERROR_WRONG_STATE, "you are not in a battle");
}

static bool handle_concede(const struct command *command, const void *given) {
    (void)given;
    if (!check_in_battle(command)) return false;
    battle_quit(command->world, command->actor, OUTCOME_LOST);
    return true;
}

const struct command_spec battle_concede_command = {
    .op = {"battle.concede", "Loses the battle, at any time.", .keyed = true},
    BATTLE_COMMAND(handle_concede),
};

struct auto_arguments {
    bool on;
};

static bool handle_auto(const struct command *command, const void *given) {
    if (!check_in_battle(command)) return false;
    struct battle *battle = command->actor->battle;
    battle_player(battle, command->actor->id)->is_auto = ((const struct auto_arguments *)given)->on;
    battle_touch(command->world, battle);
    turns_stir(command->world, battle);
    return true;
}

const struct command_spec battle_auto_command = {
    .op = {"battle.auto", "Has the computer play the player's fighters, for this battle.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(auto_arguments, on), FIELD_BOOL, "False takes them back.", .fallback = "true"})},
    BATTLE_COMMAND(handle_auto),
};

struct challenge_arguments {
    actor_id actor;
    const struct battle_def *battle;
};

static struct challenge *find_challenge(const struct actor *player, actor_id from) {
    EACH (challenge, &player->challenges) {
        if (challenge->from == from) return challenge;
    }
    return NULL;
}

static bool has_blocked(const struct actor *player, actor_id other) {
    EACH (id, &player->blocked) {
        if (*id == other) return true;
    }
    return false;
}

static void deliver(struct world *world, struct actor *rival, struct challenge challenge) {
    const struct challenge *earlier = find_challenge(rival, challenge.from);
    if (earlier || rival->challenges.count == CHALLENGES_MAX)
        array_remove(&rival->challenges, earlier ? earlier - rival->challenges.at : 0);
    array_push(&rival->challenges, challenge);
    touch(world, rival, CHANGE_CHALLENGES, VISIBLE_OWNER);
}

static bool handle_challenge(const struct command *command, const void *given) {
    const struct challenge_arguments *arguments = given;
    const struct battle_def *def = arguments->battle;
    struct actor *player = command->actor;
    struct actor *rival = reach_find(command->world, player, arguments->actor, command->error);
    if (!rival) return false;
    if (rival == player || !actor_is_character(rival))
        return refuse(command->error, ERROR_BAD_REQUEST, "a duel is with another player");
    if (!def->duel)
        return refuse_with(command->error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("battle", def->is.id)), "%s is not a duel",
                           def->is.id);
    if (!battle_check_player(command->world, def, player, command->error)) return false;
    const struct challenge *theirs = find_challenge(player, rival->id);
    const bool is_answer = theirs && theirs->battle == def;
    if (is_answer &&
        !battle_start(command->world, def, &(struct battle_entry){rival, player}, command->error))
        return false;
    if (!is_answer && !has_blocked(rival, player->id))
        deliver(command->world, rival, (struct challenge){player->id, def});
    write_bool(command->result, "started", is_answer);
    return true;
}

const struct command_spec battle_challenge_command = {
    .op = {"battle.challenge",
           "Asks a player in the zone for a duel. It starts once both have sent this.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(challenge_arguments, actor), FIELD_ID, "The other player.", .required = true},
               {AT(challenge_arguments, battle), FIELD_REF, "A battle that is a `duel`.",
                .required = true, .kind = KIND_BATTLE}),
           .result = FIELDS(
               {RESULT("started"), FIELD_BOOL, "The other had already asked.", .required = true})},
    .handle = handle_challenge,
};
