#include "game/quests/quest_commands.h"

#include <inttypes.h>

#include "game/quests/quests.h"

#include "game/world/reach.h"

struct quest_arguments {
    const struct quest_def *quest;
};

static const struct field quest_fields[] = {
    {AT(quest_arguments, quest), FIELD_REF, "Which.", .required = true, .kind = KIND_QUEST},
    {0},
};

static bool handle_accept(const struct command *command, const void *given) {
    const struct quest_def *def = ((const struct quest_arguments *)given)->quest;
    if (!quest_check_available(command->world, command->actor, def, command->error) ||
        !reach_check_near(command->world, command->actor, def->giver, command->error))
        return false;
    quest_begin(command->world, command->actor, def);
    return true;
}

const struct command_spec quest_accept_command = {
    .op = {"quest.accept", "Accepts a quest, near its giver if it has one.", .keyed = true,
           .arguments = quest_fields},
    .handle = handle_accept,
};

static bool handle_turn_in(const struct command *command, const void *given) {
    const struct quest_def *def = ((const struct quest_arguments *)given)->quest;
    struct quest *quest = quest_find(command->actor, def);
    for (uint32_t i = 0; quest && quest->status == QUEST_ACTIVE && i < def->objectives.count; i++) {
        const struct objective_def *objective = &def->objectives.at[i];
        if (quest->progress[i] < objective->count)
            return refuse_with(command->error, ERROR_WRONG_STATE,
                               DETAILS(TEXT_DETAIL("quest", def->is.id),
                                       TEXT_DETAIL("status", "active"),
                                       TEXT_DETAIL("objective", objective->id)),
                               "%s is under way: %s is at %" PRId64 " of %" PRId64, def->is.id,
                               objective->id, quest->progress[i], objective->count);
    }
    if (!quest || quest->status != QUEST_READY)
        return quest_refuse_status(def, quest, command->error);
    return reach_check_near(command->world, command->actor, def->turn_in, command->error) &&
           quest_turn_in(command->world, command->actor, quest, command->error);
}

const struct command_spec quest_turn_in_command = {
    .op = {"quest.turn_in",
           "Hands in a `ready` quest. The collected items are taken and the rewards given as one "
           "change, or it is refused.",
           .keyed = true, .arguments = quest_fields},
    .handle = handle_turn_in,
};

static bool handle_abandon(const struct command *command, const void *given) {
    const struct quest_def *def = ((const struct quest_arguments *)given)->quest;
    struct quest *quest = quest_find(command->actor, def);
    if (!quest || quest->status == QUEST_DONE)
        return quest_refuse_status(def, quest, command->error);
    quest_abandon(command->world, command->actor, quest);
    return true;
}

const struct command_spec quest_abandon_command = {
    .op = {"quest.abandon", "Gives up a quest and its progress. It can be accepted again.",
           .keyed = true, .arguments = quest_fields},
    .handle = handle_abandon,
    .when_dead = true,
};
