#include "game/actions/actions.h"

#include "game/actions/catalog.h"
#include "game/alarms.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/presence.h"

/* The rest of a list, waiting. It keeps ids, because anyone but its holder may go meanwhile. */
struct timeline {
    uint64_t key;
    struct alarm alarm;
    struct act act;
    struct script rest;
};

static const char *origin_of(const struct act *act) {
    return act->origin ? act->origin->id : "run";
}

void timeline_free(struct timeline *timeline) {
    capture_release(timeline->act.capture);
    snippet_release(timeline->act.snippet);
    free(timeline);
}

static void suspend(const struct act *act, struct script rest) {
    struct world *world = act->scene.world;
    struct actor *holder = act->scene.roles[ROLE_HOLDER].actor;
    if (!rest.count || !holder->present) return;
    if (holder->timelines.count == TIMELINES_PER_ACTOR_MAX) {
        world_report_limit(world, LIMIT_TIMELINES, origin_of(act));
        return;
    }
    struct timeline *timeline = memory_new(1, sizeof *timeline);
    *timeline = (struct timeline){.key = ++world->last_timeline, .act = *act, .rest = rest};
    timeline->act.plan = NULL;
    capture_hold(act->capture);
    snippet_hold(act->snippet);
    array_push(&holder->timelines, timeline);
    alarm_set(world, holder, &timeline->alarm, world->now_ms + act->wait_ms, ALARM_TIMELINE,
              timeline->key);
}

void actions_on_wait_over(struct world *world, struct actor *holder, uint64_t key) {
    uint32_t index = 0;
    while (holder->timelines.at[index]->key != key) index++;
    struct timeline *timeline = holder->timelines.at[index];
    array_remove(&holder->timelines, index);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct participant *who = &timeline->act.scene.roles[role];
        const double *captured = who->captured;
        *who = participant_by_id(world, holder, who->id);
        who->captured = captured;
    }
    actions_run(&timeline->act, &timeline->rest);
    timeline_free(timeline);
}

void actions_cancel_waiting(struct world *world, struct actor *holder) {
    EACH_POINTER (timeline, &holder->timelines) {
        alarm_clear(world, &timeline->alarm);
        timeline_free(timeline);
    }
    array_free(&holder->timelines);
}

static bool is_planned(const struct act *act, const struct action *action) {
    return act->plan && action->spec->check &&
           act->scene.roles[action->on].actor == act->plan->asker;
}

static void run_one(struct act *act, const struct action *action) {
    act->subject = act->scene.roles[action->on].actor;
    act->planned = is_planned(act, action) ? &act->plan->steps.at[act->plan->next_step++] : NULL;
    if (!act->subject && !action->spec->anywhere) return;
    if (act->planned ? !act->planned->skipped : formula_holds(action->when, &act->scene))
        action->spec->run(act, action->arguments);
}

void actions_run(struct act *act, const struct script *script) {
    struct world *world = act->scene.world;
    act->wait_ms = 0;
    act->stopped = false;
    world->depth++;
    for (uint32_t i = 0; i < script->count && !act->stopped && !act->wait_ms; i++) {
        if (world->depth > STEP_DEPTH_MAX || world->work_left-- <= 0) {
            world_report_limit(world, LIMIT_WORK, origin_of(act));
            break;
        }
        run_one(act, &script->at[i]);
        if (act->wait_ms)
            suspend(act, (struct script){.at = script->at + i + 1, .count = script->count - i - 1});
    }
    world->depth--;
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
        if (ok && step->deferred) ok = exchange_check_deferred(act->scene.world, plan, step, error);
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
        if (step->deferred)
            exchange_give(act->scene.world, plan->asker, step->arguments, step->count);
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
    return true;
}
