#include "game/roster/roster_commands.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/roster/formation.h"
#include "game/roster/roster.h"

struct roster_arguments {
    actor_id unit, with;
};

#define WHICH_UNIT(text) \
    { AT(roster_arguments, unit), FIELD_ID, (text), .required = true }

struct actor *roster_choose(const struct actor *character, actor_id id, struct error *error) {
    struct actor *unit = roster_find(character, id);
    char text[NUMBER_TEXT_BYTES];
    if (!unit)
        error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("unit", format_id(text, id))),
                  "there is no unit %" PRIu64 " in your roster", id);
    return unit;
}

static struct actor *choose(const struct command *command, const void *given) {
    return roster_choose(command->actor, ((const struct roster_arguments *)given)->unit,
                         command->error);
}

static bool handle_swap(const struct command *command, const void *given) {
    struct actor *leader = command->actor;
    struct actor *first = choose(command, given);
    struct actor *second =
        first
            ? roster_choose(leader, ((const struct roster_arguments *)given)->with, command->error)
            : NULL;
    if (!second) return false;
    if (first == second)
        return refuse(command->error, ERROR_BAD_REQUEST, "a unit cannot swap with itself");
    EACH (place, &leader->units) {
        if (*place == first || *place == second) *place = *place == first ? second : first;
    }
    touch(command->world, leader, CHANGE_ROSTER, VISIBLE_OWNER);
    formation_note_move(command->world, leader);
    if (first->is_active == second->is_active) return true;
    struct actor *coming = first->is_active ? second : first;
    roster_set_active(command->world, first->is_active ? first : second, false);
    roster_set_active(command->world, coming, true);
    return true;
}

const struct command_spec roster_swap_command = {
    .op = {"roster.swap", "Two units change places, also between the active and the reserve.",
           .keyed = true,
           .arguments = FIELDS(WHICH_UNIT("One."), {AT(roster_arguments, with), FIELD_ID,
                                                    "The other.", .required = true})},
    .handle = handle_swap,
};

static bool handle_activate(const struct command *command, const void *given) {
    const int64_t most = command->world->content->game.roster.active;
    struct actor *unit = choose(command, given);
    if (!unit) return false;
    if (unit->is_active)
        return refuse(command->error, ERROR_WRONG_STATE, "%s is already active", actor_name(unit));
    if (roster_count_active(command->actor) >= most)
        return refuse_with(command->error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", most)),
                           "at most %" PRId64 " units are active; swap it with one", most);
    roster_set_active(command->world, unit, true);
    formation_note_move(command->world, command->actor);
    return true;
}

const struct command_spec roster_activate_command = {
    .op = {"roster.activate", "Brings a unit from the reserve into the world.", .keyed = true,
           .arguments = FIELDS(WHICH_UNIT("Which."))},
    .handle = handle_activate,
};

static bool handle_bench(const struct command *command, const void *given) {
    struct actor *unit = choose(command, given);
    if (!unit) return false;
    if (!unit->is_active)
        return refuse(command->error, ERROR_WRONG_STATE, "%s is already in reserve",
                      actor_name(unit));
    roster_set_active(command->world, unit, false);
    formation_note_move(command->world, command->actor);
    return true;
}

const struct command_spec roster_bench_command = {
    .op = {"roster.bench", "Puts a unit in reserve, where its time stands still.", .keyed = true,
           .arguments = FIELDS(WHICH_UNIT("Which."))},
    .handle = handle_bench,
};

static bool handle_release(const struct command *command, const void *given) {
    struct actor *unit = choose(command, given);
    if (unit) roster_release(command->world, unit);
    return unit != NULL;
}

const struct command_spec roster_release_command = {
    .op = {"roster.release",
           "Lets a unit go for good. What it wears goes to the bag, or to overflow.", .keyed = true,
           .arguments = FIELDS(WHICH_UNIT("Which."))},
    .handle = handle_release,
};
