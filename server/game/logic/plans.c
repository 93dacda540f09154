#include "game/logic/plans.h"

#include "game/actions/catalog.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/presence.h"

static bool is_planned(const struct act *act, const struct action *action) {
    return act->plan && action->spec->check &&
           act->scene.roles[action->on].actor == act->plan->asker;
}

struct planned *plan_take_step(struct act *act, const struct action *action) {
    struct plan *plan = act->plan;
    if (!plan || plan->next_step == plan->steps.count ||
        plan->steps.at[plan->next_step].arguments != action->arguments)
        return NULL;
    struct planned *step = &plan->steps.at[plan->next_step++];
    if (is_planned(act, action)) return step;
    step->deferred = false; /* a `pick` has changed the target since it was checked */
    return NULL;
}

struct actor *plan_trial(struct plan *plan, const struct world *world) {
    if (!plan->has_trial) plan->trial = trial_begin(world, plan->asker);
    plan->has_trial = true;
    return &plan->trial;
}

void plan_discard(struct plan *plan) {
    if (plan->has_trial) trial_end(&plan->trial);
    plan->has_trial = false;
    array_free(&plan->steps);
}

static bool check_once(struct act *act, const struct script *script, struct error *error) {
    struct plan *plan = act->plan;
    EACH (action, script) {
        if (!is_planned(act, action)) continue;
        array_push(&plan->steps,
                   (struct planned){.skipped = !formula_holds(action->when, &act->scene),
                                    .arguments = action->arguments});
        act->planned = &plan->steps.at[plan->steps.count - 1];
        act->subject = plan_trial(plan, act->scene.world);
        if (!act->planned->skipped && !action->spec->check(act, action->arguments, error))
            return false;
    }
    return true;
}

bool plan_check(struct plan *plan, struct act *act, const struct script *script, int64_t times,
                struct error *error) {
    act->plan = plan;
    bool ok = true;
    for (int64_t i = 0; ok && script->checked && i < times; i++)
        ok = check_once(act, script, error);
    EACH (step, &plan->steps) {
        if (ok && step->deferred) ok = exchange_check_deferred(act, step, error);
    }
    if (!ok) plan_discard(plan);
    return ok;
}

void plan_run(struct plan *plan, struct act *act, const struct script *script, int64_t times) {
    const uint32_t steps_each_time = (uint32_t)(plan->steps.count / times);
    for (uint32_t i = 0; i < times; i++) {
        plan->next_step = i * steps_each_time;
        actions_run(act, script);
        /* A give that the run did not reach, because of a wait, is made when it is reached. */
        for (; plan->next_step < (i + 1) * steps_each_time; plan->next_step++)
            plan->steps.at[plan->next_step].deferred = false;
    }
    EACH (step, &plan->steps) {
        if (step->deferred) exchange_give(act, plan->asker, step->arguments, step->count);
    }
    plan_discard(plan);
}

bool actions_run_snippet(struct world *world, struct actor *actor, struct snippet *snippet,
                         struct error *error) {
    if (snippet->script.waits && !actor->present)
        return refuse(
            error, ERROR_WRONG_STATE,
            "time stands still for a character that is offline, so its actions cannot wait");
    const struct random before = world->random;
    struct act act = {.scene = scene_of(world, actor), .snippet = snippet};
    struct plan plan = {.asker = actor, .overflows = true};
    world_begin_step(world);
    if (!plan_check(&plan, &act, &snippet->script, 1, error)) {
        world->random = before;
        return false;
    }
    if (!actor->present) character_catch_up(world, actor);
    plan_run(&plan, &act, &snippet->script, 1);
    world_end_step(world);
    return true;
}
