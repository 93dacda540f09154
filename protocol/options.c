/* What a player could do next: in a battle, and in its skill trees. */
#include "game/battle/battle_commands.h"
#include "game/battle/board.h"
#include "game/battle/choices.h"
#include "game/battle/turns.h"
#include "game/progression/skills.h"
#include "game/world/stealth.h"
#include "protocol/queries.h"

/* The nearest, if it could reach more. */
enum { CELLS_LISTED_MAX = 2048 };

static void write_cells(struct buffer *out, const struct actor *fighter) {
    struct error refusal;
    write_array(out, "cells");
    if (fighter->battle->turn.moves && !fighter->dead && turns_check_turn(fighter, &refusal)) {
        struct walk walk;
        board_explore(fighter->battle, fighter, fighter->battle->turn.moves, &walk);
        for (uint32_t i = 1; i < walk.count && i <= CELLS_LISTED_MAX; i++)
            write_point(out, NULL, board_middle(&walk, walk.cells[i]));
    }
    write_array_end(out);
}

/* How far a cast got through its checks. The target that got furthest has the reason to show. */
static int progress_of(const struct error *refusal) {
    switch (refusal->code) {
    case ERROR_NOT_FOUND:
    case ERROR_FORBIDDEN: return 0;
    case ERROR_ON_COOLDOWN: return 2;
    case ERROR_OUT_OF_RANGE: return 3;
    case ERROR_NOT_ENOUGH: return 4;
    default: return 1;
    }
}

static void write_ability(const struct command *command, struct actor *fighter,
                          const struct ability_def *ability) {
    struct buffer *out = command->result;
    struct error cause = {.code = ERROR_NOT_FOUND, .message = "there is nobody to aim it at"};
    bool has_target = false;
    write_object(out, ability->is.id);
    write_array(out, "targets");
    EACH_POINTER (combatant, &fighter->battle->combatants) {
        const struct actor *other = combatant->actor;
        struct cast cast;
        struct error refusal;
        if ((ability->target == TARGET_SELF && other != fighter) ||
            (other->dead && !ability->targets_dead) ||
            !actor_perceives(command->world, fighter, other))
            continue;
        if (choices_check(command->world, fighter, ability, other, &cast, &refusal)) {
            write_id(out, NULL, other->id);
            has_target = true;
        } else if (!progress_of(&cause) || progress_of(&refusal) > progress_of(&cause)) {
            cause = refusal;
        }
    }
    write_array_end(out);
    if (!has_target) {
        write_object(out, "unmet");
        error_write_members(out, &cause);
        write_object_end(out);
    }
    write_object_end(out);
}

static bool handle_battle_options(const struct command *command, const void *given) {
    (void)given;
    if (!command->actor->battle)
        return refuse(command->error, ERROR_WRONG_STATE, "%s is not in a battle",
                      actor_name(command->actor));
    struct actor *fighter = command->unit ? command->actor : battle_default_doer(command->actor);
    struct ability_list abilities = known_list_castable(command->world, fighter);
    write_id(command->result, "actor", fighter->id);
    write_cells(command->result, fighter);
    write_object(command->result, "abilities");
    EACH_POINTER (ability, &abilities) write_ability(command, fighter, ability);
    write_object_end(command->result);
    array_free(&abilities);
    return true;
}

const struct command_spec battle_options_command = {
    .op = {"battle.options",
           "Says what a fighter could do now. By default, the one whose turn it is.",
           .arguments = FIELDS(UNIT_FIELD),
           .result = FIELDS({RESULT("actor"), FIELD_ID, "The fighter.", .required = true},
                            {RESULT("cells"), FIELD_JSON,
                             "A list of the points that it could `move` to, nearest first.",
                             .required = true},
                            {RESULT("abilities"), FIELD_JSON,
                             "For each of its abilities, a list of the `targets` that `cast` would "
                             "take and, if there are none, an error as `unmet`.",
                             .required = true})},
    .handle = handle_battle_options,
    .when_dead = true,
    .is_query = true,
};

static bool handle_skill_options(const struct command *command, const void *given) {
    (void)given;
    struct error refusal;
    write_array(command->result, "skills");
    EACH_POINTER (skill, &command->world->content->skills) {
        if (skills_check_next(command->world, command->actor, skill, &refusal))
            write_text(command->result, NULL, skill->is.id);
    }
    write_array_end(command->result);
    return true;
}

const struct command_spec skill_options_command = {
    .op = {"skill.options", "Says which skills could be learned now.",
           .arguments = FIELDS(UNIT_FIELD),
           .result =
               FIELDS({RESULT("skills"), FIELD_JSON, "A list of their ids.", .required = true})},
    .handle = handle_skill_options,
    .when_dead = true,
    .is_query = true,
};
