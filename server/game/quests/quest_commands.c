#include "game/quests/quest_commands.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/quests/quests.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

static bool is_within_talk(const struct command *command, const struct actor *other) {
    return number_compare(actor_distance(command->world, command->actor, other),
                          command->world->content->game.talk_range) <= 0;
}

struct talk_arguments {
    actor_id actor;
};

static bool handle_talk(const struct command *command, const void *given) {
    const actor_id id = ((const struct talk_arguments *)given)->actor;
    const struct actor *other = actor_find(command->world, id);
    if (!other || other->zone != command->actor->zone)
        return refuse(command->error, ERROR_NOT_FOUND, "there is no actor %" PRIu64 " in this zone",
                      id);
    if (other == command->actor)
        return refuse(command->error, ERROR_BAD_REQUEST, "you cannot talk to yourself");
    if (!is_within_talk(command, other)) {
        const double range = command->world->content->game.talk_range;
        return refuse_with(command->error, ERROR_OUT_OF_RANGE,
                           DETAILS(NUMBER_DETAIL("range", range)), "you must be within %g to talk",
                           range);
    }
    if (other->dead)
        return refuse(command->error, ERROR_WRONG_STATE, "%s is dead", actor_name(other));
    quests_note_talk(command->world, command->actor, other->def);
    return true;
}

const struct command_spec talk_command = {
    .op = {"talk", "Talks to an actor within `talk_range`, which counts for `talk` objectives.",
           .keyed = true,
           .arguments =
               FIELDS({AT(talk_arguments, actor), FIELD_ID, "To whom.", .required = true})},
    .handle = handle_talk,
};

struct quest_arguments {
    const struct quest_def *quest;
};

static const struct field quest_fields[] = {
    {AT(quest_arguments, quest), FIELD_REF, "Which.", .required = true, .kind = KIND_QUEST},
    {0},
};

static bool refuse_status(const struct command *command, const struct quest_def *def,
                          const struct quest *quest) {
    static const char *const states[] = {[QUEST_ACTIVE] = "is under way",
                                         [QUEST_READY] = "is ready to be turned in",
                                         [QUEST_DONE] = "is done already"};
    return refuse_with(
        command->error, ERROR_WRONG_STATE,
        DETAILS(TEXT_DETAIL("quest", def->is.id),
                TEXT_DETAIL("status", quest ? quest_status_names[quest->status] : "none")),
        "%s %s", def->is.id, quest ? states[quest->status] : "has not been accepted");
}

bool quest_check_requirement(struct world *world, struct actor *actor, const struct quest_def *def,
                             struct error *error) {
    const struct scene scene = scene_of(world, actor);
    return requirement_check(&scene, def->requirement, "quest", &def->is, error);
}

static bool handle_accept(const struct command *command, const void *given) {
    const struct quest_def *def = ((const struct quest_arguments *)given)->quest;
    const struct quest *quest = quest_find(command->actor, def);
    if (quest) return refuse_status(command, def, quest);
    if (!quest_check_requirement(command->world, command->actor, def, command->error) ||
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
    if (!quest || quest->status != QUEST_READY) return refuse_status(command, def, quest);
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
    if (!quest || quest->status == QUEST_DONE) return refuse_status(command, def, quest);
    quest_abandon(command->world, command->actor, quest);
    return true;
}

const struct command_spec quest_abandon_command = {
    .op = {"quest.abandon", "Gives up a quest and its progress. It can be accepted again.",
           .keyed = true, .arguments = quest_fields},
    .handle = handle_abandon,
    .when_dead = true,
};
