#include "game/logic/game_ops.h"

#include "game/logic/plans.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

static bool take_aim(struct act *act, const struct op_call *call, struct error *error) {
    const struct op_def *def = call->def;
    struct actor *asker = act_holder(act);
    for (uint32_t i = 0; i < def->args.count; i++) {
        if (def->args.at[i].type == ARGUMENT_POINT) act->aim = call->values[i].point;
        if (def->args.at[i].type != ARGUMENT_ACTOR) continue;
        struct actor *target = reach_find(act->scene.world, asker, call->values[i].actor, error);
        if (!target) return false;
        act->scene.roles[ROLE_TARGET] = participant_of(target);
    }
    const double range = fmax(0, formula_or(def->range, &act->scene, INFINITY));
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    return reach_check(act->scene.world, asker, actor_position(act->scene.world, target), range,
                       "op", &def->is, error) &&
           (!act->aim.given ||
            (movement_check_inside(asker->zone->def, act->aim.at, error) &&
             reach_check(act->scene.world, asker, act->aim.at, range, "op", &def->is, error)));
}

static bool handle_game_op(const struct command *command, const void *given) {
    const struct op_def *def = ((const struct op_call *)given)->def;
    if (command->actor->dead && !def->when_dead)
        return refuse(command->error, ERROR_WRONG_STATE, "you are dead");
    if (command->actor->battle && !def->in_battle)
        return refuse_with(command->error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "in_battle")),
                           "you cannot do that in a battle");
    /* The arguments live in a snippet, because a wait outlives the request. */
    struct act act = {.scene = scene_of(command->world, command->actor),
                      .origin = &def->is,
                      .snippet = snippet_hold(memory_new(1, sizeof(struct snippet)))};
    act.scene.call = arena_copy(&act.snippet->arena, given, sizeof(struct op_call));
    struct plan plan = {.asker = command->actor};
    const bool ok =
        take_aim(&act, given, command->error) &&
        requirement_check(&act.scene, def->requirement, "op", &def->is, command->error) &&
        plan_check(&plan, &act, &def->actions, 1, command->error);
    if (ok) {
        plan_run(&plan, &act, &def->actions, 1);
        EACH (field, &def->result)
            write_number(command->result, field->name, formula_value(field->formula, &act.scene));
    }
    snippet_release(act.snippet);
    return ok;
}

const struct command_spec game_op_command = {
    .handle = handle_game_op, .when_dead = true, .in_battle = BATTLE_ANY_TIME};
