#include "game/logic/runtime.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/battle/turns.h"
#include "game/logic/hooks.h"
#include "game/logic/plans.h"
#include "game/scene.h"

enum { KEPT_WORK_PARTS = 4 };

struct stack {
    uint32_t depth;
    struct frame frames[FRAMES_MAX];
};

static const char *origin_of(const struct act *act) {
    return act->origin ? act->origin->id : "run";
}

struct event act_event(const struct act *act, enum event_kind kind) {
    const struct traits *traits = &act->scene.traits;
    return (struct event){.kind = kind,
                          .source = act_doer(act)->id,
                          .target = act->subject ? act->subject->id : 0,
                          .ability = traits->ability ? traits->ability->is.id : NULL,
                          .effect = traits->effect && traits->effect->visible == VISIBLE_PUBLIC
                                        ? traits->effect->is.id
                                        : NULL};
}

static void tell_of_abort(struct act *act, enum error_code code) {
    act->aborted = true;
    if (!act->scene.traits.ability) return;
    report_event(act->scene.world,
                 (struct event){.kind = EVENT_CAST_FAILED,
                                .visible = VISIBLE_OWNER,
                                .target = act->scene.roles[ROLE_HOLDER].id,
                                .ability = act->scene.traits.ability->is.id,
                                .name = error_specs[code].name,
                                .message = "the ability is at fault; the server's log says how"});
}

void act_abort(struct act *act, enum error_code code, const char *why) {
    world_warn(act->scene.world, why);
    tell_of_abort(act, code);
}

void budget_report(struct world *world, enum budget budget, const char *culprit) {
    static const char *const causes[] = {
        [BUDGET_WORK] = "work budget: it does too much with no wait",
        [BUDGET_DEPTH] = "depth budget: its actions or hooks nest too deep",
        [BUDGET_WAKINGS] = "wakings budget: it is woken again and again with no time passing",
        [BUDGET_LIFETIME] = "lifetime budget: it does too much over all its waits",
        [BUDGET_FIRINGS] = "firings budget: too many hooks are due at once",
    };
    char *text = memory_format("'%s' was cut off at the %s", culprit, causes[budget]);
    world_warn(world, text);
    free(text);
}

static void abort_at_budget(struct act *act, enum budget budget) {
    budget_report(act->scene.world, budget, origin_of(act));
    tell_of_abort(act, ERROR_LIMIT_REACHED);
}

void act_hold(const struct act *act) {
    capture_hold(act->capture);
    snippet_hold(act->snippet);
    chain_hold(act->chain);
}

void act_release(const struct act *act) {
    capture_release(act->capture);
    snippet_release(act->snippet);
    chain_release(act->chain);
}

void act_rebind(struct act *act, struct actor *holder) {
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct participant *who = &act->scene.roles[role];
        const double *captured = who->captured;
        *who = participant_by_id(act->scene.world, holder, who->id);
        who->captured = captured;
    }
}

void frame_restore(struct act *act, struct frame *frame) {
    act->scene.roles[ROLE_TARGET] =
        participant_by_id(act->scene.world, act_holder(act), frame->outer_target);
    act->aim = frame->outer_aim;
    act->scene.index = frame->outer_index;
}

static void open_frame(struct act *act, struct stack *stack, const struct action_spec *spec,
                       const void *arguments, enum role on) {
    if (stack->depth == FRAMES_MAX) {
        abort_at_budget(act, BUDGET_DEPTH);
        return;
    }
    stack->frames[stack->depth++] = (struct frame){.spec = spec,
                                                   .arguments = arguments,
                                                   .on = on,
                                                   .subject = act->scene.roles[on].id,
                                                   .outer_lands = act->lands,
                                                   .outer_target = act->scene.roles[ROLE_TARGET].id,
                                                   .outer_aim = act->aim,
                                                   .outer_index = act->scene.index};
}

static void close_frame(struct act *act, struct frame *frame) {
    if (frame->spec && frame->spec->close) frame->spec->close(act, frame);
    act->lands = frame->outer_lands;
}

static void begin_action(struct act *act, struct stack *stack, const struct action *action) {
    const enum role on = action->on == ROLE_COUNT ? act->lands : action->on;
    act->subject = act->scene.roles[on].actor;
    act->planned = stack->depth == 1 ? plan_take_step(act, action) : NULL;
    const bool runs =
        (act->subject || action->spec->anywhere) &&
        (act->planned ? !act->planned->skipped : formula_holds(action->when, &act->scene));
    if (!runs) act->failed = stack->frames[stack->depth - 1].skipping_fails;
    else if (action->spec->run) action->spec->run(act, action->arguments);
    else open_frame(act, stack, action->spec, action->arguments, on);
}

/* False when the frame is over. */
static bool step_frame(struct act *act, struct frame *frame) {
    if (!frame->spec) return false;
    act->subject = participant_by_id(act->scene.world, act_holder(act), frame->subject).actor;
    if (!act->subject && !frame->spec->anywhere) return frame_end(act, true);
    frame->failed = act->failed;
    frame->list = (struct script){0};
    frame->next = 0;
    act->failed = false;
    const bool goes_on = frame->spec->step(act, frame);
    frame->turn++;
    return goes_on;
}

static enum budget spent_budget(const struct world *world) {
    if (world->depth > STEP_DEPTH_MAX) return BUDGET_DEPTH;
    return world->generation == GENERATION_MAX ? BUDGET_WAKINGS : BUDGET_WORK;
}

/* Until the run is over, waits or is aborted. Hooks fire between its actions. */
static void drive(struct act *act, struct stack *stack) {
    struct world *world = act->scene.world;
    struct chain *outer_chain = world->chain;
    world->chain = act->chain;
    world->depth++;
    act->wait_ms = 0;
    act->failed = act->aborted = false;
    while (stack->depth && !act->wait_ms && !act->aborted) {
        struct frame *frame = &stack->frames[stack->depth - 1];
        const bool has_action = !act->failed && frame->next < frame->list.count;
        if ((has_action || frame->spec) &&
            (world->depth > STEP_DEPTH_MAX || world->work_left-- <= 0)) {
            abort_at_budget(act, spent_budget(world));
            break;
        }
        const uint32_t mark = world->firings.count;
        if (has_action) begin_action(act, stack, &frame->list.at[frame->next++]);
        else if (!step_frame(act, frame)) close_frame(act, &stack->frames[--stack->depth]);
        if (world->firings.count > mark) moments_flush(world, mark);
    }
    world->depth--;
    world->chain = outer_chain;
}

static void listen(struct actor *holder, const struct vigil *vigil) {
    EACH (transition, &vigil->transitions)
        holder->moments |= MOMENT_BIT(transition->trigger.moment);
}

static void suspend(struct act *act, const struct stack *stack, int64_t work) {
    struct world *world = act->scene.world;
    struct actor *holder = act_holder(act);
    struct fiber *fiber = memory_new(1, sizeof *fiber + stack->depth * sizeof *fiber->frames);
    *fiber = (struct fiber){
        .key = ++world->last_fiber, .act = *act, .work = work, .depth = stack->depth};
    memcpy(fiber->frames, stack->frames, stack->depth * sizeof *fiber->frames);
    fiber->act.plan = NULL;
    fiber->act.scene.occasion.traits.tags = NULL; /* they may be a snippet's */
    act_hold(act);
    array_push(&holder->fibers, fiber);
    if (act->wait_ms != FOREVER)
        alarm_set(world, holder, &fiber->alarm, world->now_ms + act->wait_ms, ALARM_FIBER,
                  fiber->key);
    listen(holder, &act->vigil);
    if (act_interruptible(act)) casting_notice_tags(world, holder); /* gained while it ran */
}

/* `work` is what the run has done before its last wait. */
static void run(struct act *act, struct stack *stack, int64_t work) {
    struct world *world = act->scene.world;
    const struct actor *holder = act_holder(act);
    const uint32_t life = holder ? holder->life : 0;
    if (holder && !act->is_endless) turns_note_actions(world, holder->battle);
    /* A run with others around or behind it leaves them a part, so its loop does not end them. */
    const int64_t kept =
        world->depth || world->firings.count ? whole_max(0, world->work_left) / KEPT_WORK_PARTS : 0;
    world->work_left -= kept;
    work += world->work_left;
    drive(act, stack);
    work -= world->work_left;
    world->work_left = whole_max(0, world->work_left) + kept;
    const bool has_more =
        stack->depth > 1 || (stack->depth && (stack->frames[0].spec ||
                                              stack->frames[0].next < stack->frames[0].list.count));
    if (has_more && !act->aborted && holder && holder->present && holder->life == life) {
        if (holder->fibers.count >= FIBERS_PER_ACTOR_MAX && !act->is_endless) {
            world_report_limit(world, LIMIT_FIBERS, origin_of(act));
            tell_of_abort(act, ERROR_LIMIT_REACHED);
        } else if (work > FIBER_WORK_MAX && !act->is_endless) {
            abort_at_budget(act, BUDGET_LIFETIME);
        } else {
            suspend(act, stack, work);
            return;
        }
    }
    while (stack->depth) close_frame(act, &stack->frames[--stack->depth]);
}

void actions_run(struct act *act, const struct script *script) {
    if (!script->count) return;
    struct stack stack;
    stack.depth = 1;
    stack.frames[0] = (struct frame){.list = *script};
    run(act, &stack, 0);
}

void actions_start(struct act *act, const struct action_spec *spec, const void *arguments) {
    struct stack stack;
    stack.depth = 0;
    open_frame(act, &stack, spec, arguments, ROLE_HOLDER);
    run(act, &stack, 0);
}

struct fiber *fiber_find(const struct actor *holder, uint64_t key) {
    EACH_POINTER (fiber, &holder->fibers) {
        if (fiber->key == key) return fiber;
    }
    return NULL;
}

void fiber_wake(struct world *world, struct actor *holder, struct fiber *fiber) {
    if (!fiber->alarm.set || fiber->alarm.at_ms > world->now_ms)
        alarm_set(world, holder, &fiber->alarm, world->now_ms, ALARM_FIBER, fiber->key);
}

void fibers_stir(struct world *world, struct actor *holder) {
    holder->moments &= ~MOMENT_BIT(MOMENT_NONE);
    EACH_POINTER (fiber, &holder->fibers) {
        EACH (transition, &fiber->act.vigil.transitions) {
            if (!transition->trigger.moment && transition->trigger.when)
                fiber_wake(world, holder, fiber);
        }
    }
}

static void end_fiber(struct fiber *fiber) {
    while (fiber->depth) close_frame(&fiber->act, &fiber->frames[--fiber->depth]);
    act_release(&fiber->act);
    free(fiber);
}

void fibers_on_alarm(struct world *world, struct actor *holder, uint64_t key) {
    struct fiber *fiber = fiber_find(holder, key);
    array_remove_value(&holder->fibers, fiber);
    act_rebind(&fiber->act, holder);
    turns_note_actions(world, holder->battle);
    if (fiber->act.interrupted) {
        end_fiber(fiber);
        return;
    }
    /* Runs that keep waking each other end here. One that was only stirred can still look at its
     * condition and wait again. */
    if (world->generation == GENERATION_MAX) world->work_left = 1;
    struct stack stack;
    stack.depth = fiber->depth;
    memcpy(stack.frames, fiber->frames, fiber->depth * sizeof *fiber->frames);
    fiber->depth = 0;
    run(&fiber->act, &stack, fiber->work);
    end_fiber(fiber);
}

void fibers_cancel(struct world *world, struct actor *holder) {
    /* Taken over, because leaving a graph's state may kill the holder, which comes here again. */
    __typeof__(holder->fibers) fibers = holder->fibers;
    memset(&holder->fibers, 0, sizeof holder->fibers);
    holder->life++;
    EACH_POINTER (fiber, &fibers) {
        alarm_clear(world, &fiber->alarm);
        act_rebind(&fiber->act, holder);
        end_fiber(fiber);
    }
    array_free(&fibers);
}
