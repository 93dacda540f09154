#include "game/world/using.h"

#include "game/logic/plans.h"
#include "game/quests/quests.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

struct use_arguments {
    actor_id actor;
};

static bool handle_use(const struct command *command, const void *given) {
    struct actor *thing =
        reach_find_near(command->world, command->actor,
                        ((const struct use_arguments *)given)->actor, "use", command->error);
    if (!thing) return false;
    const struct actor_def *def = thing->def;
    if (!def->use.actions.at)
        return refuse(command->error, ERROR_BAD_REQUEST, "%s has no use", actor_name(thing));
    if (!zone_has_access(thing->zone, actor_position(command->world, command->actor),
                         actor_position(command->world, thing)))
        return reach_refuse_walled(command->error);
    struct act act = {.scene = scene_of(command->world, command->actor), .origin = &def->is};
    act.scene.roles[ROLE_TARGET] = participant_of(thing);
    struct plan plan = {.asker = command->actor};
    if (!requirement_check(&act.scene, def->use.requirement, "def", &def->is, command->error) ||
        !plan_check(&plan, &act, &def->use.actions, 1, command->error))
        return false;

    plan_run(&plan, &act, &def->use.actions, 1);
    quests_note(command->world, command->actor, &(struct objective_def){.use = def}, 1);
    return true;
}

const struct command_spec use_command = {
    .op = {"use", "Uses a door, a chest or the like, within `talk_range` and not behind a wall.",
           .keyed = true,
           .arguments = FIELDS({AT(use_arguments, actor), FIELD_ID,
                                "One whose definition has a `use`.", .required = true})},
    .handle = handle_use,
};
