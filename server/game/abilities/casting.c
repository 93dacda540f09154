#include "game/abilities/casting.h"

#include "base/number.h"
#include "game/abilities/auto_attack.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/combos.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/battle/stack.h"
#include "game/battle/turns.h"
#include "game/combat/effects.h"
#include "game/logic/hooks.h"
#include "game/logic/plans.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/movement.h"

static void touch_phase(struct world *world, const struct actor *actor) {
    static const enum change_kind kinds[] = {[PHASE_WINDUP] = CHANGE_CASTING,
                                             [PHASE_CHANNEL] = CHANGE_CHANNELLING,
                                             [PHASE_RECOVERY] = CHANGE_RECOVERY};
    if (actor->phase != PHASE_IDLE) touch(world, actor, kinds[actor->phase], VISIBLE_PUBLIC);
}

static void end_phase(struct world *world, struct actor *actor) {
    touch_phase(world, actor);
    alarm_clear(world, &actor->phase_end);
    alarm_clear(world, &actor->channel_tick);
    actor->phase = PHASE_IDLE;
    actor->cast = (struct cast){0};
    actor->channel = (struct channel){0};
}

/* False, doing nothing, for one that takes no time. */
static bool begin_phase(struct world *world, struct actor *actor, enum phase phase,
                        const struct cast *cast, int64_t duration_ms) {
    if (!duration_ms || actor->dead) return false;
    if (phase != PHASE_RECOVERY && cast->ability->interrupted_by.move) movement_stop(world, actor);
    actor->phase = phase;
    actor->cast = *cast;
    alarm_set(world, actor, &actor->phase_end, world->now_ms + duration_ms, ALARM_PHASE, 0);
    touch_phase(world, actor);
    return true;
}

void casting_cancel(struct world *world, struct actor *actor) {
    end_phase(world, actor);
    actor->queued = (struct cast){0};
    auto_attack_stop(world, actor);
}

enum interrupt_cause { CAUSE_MOVE, CAUSE_DAMAGE, CAUSE_TAG, CAUSE_ORDER };

struct interruption {
    enum interrupt_cause cause;
    const char *name;
    double damage;
};

static bool gives_way(struct world *world, struct actor *actor, const struct ability_def *ability,
                      const struct interruption *interruption) {
    if (interruption->cause == CAUSE_MOVE) return ability->interrupted_by.move;
    if (interruption->cause == CAUSE_TAG) return cast_blocking_tag(world, actor, ability);
    if (interruption->cause == CAUSE_ORDER) return true;
    if (!ability->interrupted_by.damage) return false;
    struct scene scene = ability_scene(world, actor, ability);
    scene.amount = interruption->damage;
    return formula_holds(ability->interrupted_by.damage, &scene);
}

static void tell_of_interrupt(struct world *world, struct actor *actor,
                              const struct ability_def *ability, const char *by) {
    report_event(world, (struct event){.kind = EVENT_INTERRUPTED,
                                       .target = actor->id,
                                       .ability = ability->is.id,
                                       .name = by});
    moment_raise(world, actor,
                 &(struct happening){MOMENT_INTERRUPTED, .occasion.traits.ability = ability});
}

/* A list ends when it wakes, since this may be called in the middle of any rule. */
static bool interrupt(struct world *world, struct actor *actor,
                      const struct interruption *interruption) {
    const struct ability_def *told = NULL;
    if ((actor->phase == PHASE_WINDUP || actor->phase == PHASE_CHANNEL) &&
        gives_way(world, actor, actor->cast.ability, interruption)) {
        told = actor->cast.ability;
        end_phase(world, actor);
        actor->queued = (struct cast){0};
        tell_of_interrupt(world, actor, told, interruption->name);
        auto_attack_resume(world, actor);
    }
    EACH_POINTER (fiber, &actor->fibers) {
        const struct ability_def *ability = act_interruptible(&fiber->act);
        if (!ability || fiber->act.interrupted ||
            (ability != told && !gives_way(world, actor, ability, interruption)))
            continue;
        fiber->act.interrupted = true;
        fiber_wake(world, actor, fiber);
        if (ability != told) tell_of_interrupt(world, actor, ability, interruption->name);
        told = ability;
    }
    return told != NULL;
}

bool casting_interrupt(struct world *world, struct actor *actor, const char *by) {
    return interrupt(world, actor, &(struct interruption){CAUSE_ORDER, by});
}

void casting_notice_move(struct world *world, struct actor *actor) {
    interrupt(world, actor, &(struct interruption){CAUSE_MOVE, "move"});
}

void casting_notice_damage(struct world *world, struct actor *actor, double amount) {
    interrupt(world, actor, &(struct interruption){CAUSE_DAMAGE, "damage", amount});
}

void casting_notice_tags(struct world *world, struct actor *actor) {
    interrupt(world, actor, &(struct interruption){CAUSE_TAG, "tag"});
}

static void pay(const struct scene *scene) {
    cooldowns_spend(scene);
    pools_pay(scene, &scene->traits.ability->cost, ability_price);
}

void casting_refund(struct world *world, struct actor *actor) {
    const struct ability_def *ability = actor->cast.ability;
    const bool has_paid = actor->phase == PHASE_WINDUP && ability->pay == PAY_AT_WINDUP;
    casting_interrupt(world, actor, "reload");
    end_phase(world, actor);
    actor->queued = (struct cast){0};
    if (!has_paid) return;
    const struct scene scene = ability_scene(world, actor, ability);
    EACH (cost, &ability->cost) pool_add(world, actor, cost->of, ability_price(&scene, cost));
    cooldowns_refund(&scene);
    values_settle(world, actor);
}

static struct act act_of(struct world *world, struct actor *caster, const struct cast *cast) {
    return (struct act){.scene = ability_scene(world, caster, cast->ability),
                        .origin = &cast->ability->is,
                        .chain = world->chain,
                        .aim = cast->aim};
}

static bool check(struct act *act, const struct cast *cast, bool pays, struct error *error) {
    struct scene *scene = &act->scene;
    return cast_check_known(scene->world, act_holder(act), cast->ability, error) &&
           cast_check_target(scene, cast, error) && cast_check_requirement(scene, error) &&
           (!pays || cast_check_cooldown(scene, error)) && cast_check_range(scene, cast, error) &&
           (!pays || cast_check_cost(scene, error));
}

static int64_t next_tick_ms(const struct channel *channel) {
    return channel->period_ms == 0
               ? FOREVER
               : channel->start_ms +
                     (int64_t)number_round((double)(channel->ticks + 1) * channel->period_ms);
}

/* A tick that falls on the end is left to the end's own alarm. */
static void arm_tick(struct world *world, struct actor *actor) {
    if (next_tick_ms(&actor->channel) < actor->phase_end.at_ms)
        alarm_set(world, actor, &actor->channel_tick, next_tick_ms(&actor->channel),
                  ALARM_CHANNEL_TICK, 0);
}

static void begin_recovery(const struct scene *scene, const struct cast *cast) {
    begin_phase(scene->world, scene->roles[ROLE_HOLDER].actor, PHASE_RECOVERY, cast,
                ability_ms(scene, PARAM_RECOVERY, cast->ability->recovery));
}

static bool begin_channel(const struct scene *scene, const struct cast *cast) {
    const struct channel_def *def = &cast->ability->channel;
    struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    if (!def->duration || !begin_phase(scene->world, caster, PHASE_CHANNEL, cast,
                                       number_seconds_to_ms(formula_value(def->duration, scene))))
        return false;
    caster->channel.start_ms = scene->world->now_ms;
    if (def->period)
        caster->channel.period_ms =
            number_clamp(formula_value(def->period, scene) * 1000, 1, (double)DURATION_MAX_MS);
    arm_tick(scene->world, caster);
    return true;
}

static void execute(struct act *act, struct plan *plan, const struct cast *cast) {
    struct world *world = act->scene.world;
    struct actor *caster = act_holder(act);
    const struct ability_def *ability = cast->ability;
    const uint32_t mark = world->firings.count;
    combos_note_cast(world, caster, cast);
    if (ability->interrupted_by.move && ability->interrupted_by.ends_actions)
        movement_stop(world, caster);
    if (!begin_channel(&act->scene, cast)) begin_recovery(&act->scene, cast);
    moment_raise(world, caster,
                 &(struct happening){MOMENT_CAST, .target = cast->target,
                                     .occasion.traits.ability = ability});
    if (ability->toggle) {
        act->subject = caster;
        effects_apply(
            act, (struct application){ability->toggle, .stacks = 1, .amount = act->scene.rank});
    }
    moments_flush(world, mark);
    plan_run(plan, act, &ability->actions, 1);
}

/* False, doing nothing, unless the ability is a toggle that is on. */
static bool switch_off(struct world *world, struct actor *actor,
                       const struct ability_def *ability) {
    EACH (effect, &actor->effects) {
        if (effect->def != ability->toggle || effect->lender) continue;
        effects_remove(world, actor, (struct effect_filter){.def = ability->toggle}, INT64_MAX);
        return true;
    }
    return false;
}

/* All that is checked at the start. If it holds, `plan` is to be run or discarded. */
static bool prepare(struct world *world, struct cast *cast, struct act *act, struct plan *plan,
                    struct error *error) {
    struct actor *caster = plan->asker;
    const struct ability_def *ability = cast->ability =
        combos_replace(world, caster, cast->ability);
    if (cast->aim.given && ability->target >= TARGET_POINT) cast->target = 0;
    if (!cast_take_aim(world, caster, cast, error)) return false;
    cast->started_ms = actor_now_ms(world, caster);
    *act = act_of(world, caster, cast);
    return cast_check_combo(&act->scene, error) && check(act, cast, true, error) &&
           plan_check(plan, act, &ability->actions, 1, error);
}

bool casting_could_start(struct world *world, struct actor *caster, struct cast *cast,
                         struct error *error) {
    const struct random before = world->random;
    struct act act;
    struct plan plan = {.asker = caster};
    const bool could = prepare(world, cast, &act, &plan, error);
    plan_discard(&plan);
    world->random = before;
    return could;
}

bool casting_start(struct world *world, struct actor *caster, struct cast cast,
                   struct error *error) {
    struct act act;
    struct plan plan = {.asker = caster};
    if (!prepare(world, &cast, &act, &plan, error)) return false;
    const struct ability_def *ability = cast.ability;

    end_phase(world, caster); /* a recovery that this cancels */
    if (ability->target == TARGET_DIRECTION && cast.aim.given)
        movement_face(world, caster,
                      point_bearing(actor_position(world, caster), cast.aim.at, caster->facing));
    if (caster->battle)
        turns_spend_actions(caster->battle, caster->battle->stack.count ? 0 : ability->turn_cost);
    if (caster->battle && caster->battle->def->stack) {
        plan_discard(&plan);
        pay(&act.scene);
        stack_push(world, caster, &cast);
        return true;
    }
    const bool winds_up = begin_phase(world, caster, PHASE_WINDUP, &cast,
                                      ability_ms(&act.scene, PARAM_WINDUP, ability->windup));
    if (!winds_up || ability->pay == PAY_AT_WINDUP) pay(&act.scene);
    if (winds_up) plan_discard(&plan);
    else execute(&act, &plan, &cast);
    return true;
}

static bool may_cut_in(const struct world *world, const struct actor *caster,
                       const struct ability_def *ability) {
    if (caster->phase != PHASE_RECOVERY) return caster->phase == PHASE_IDLE;
    EACH_POINTER (listed, &caster->cast.ability->cancels_into) {
        if (listed == ability || listed == combos_replace(world, caster, ability)) return true;
    }
    return false;
}

bool casting_request(struct world *world, struct actor *caster, const struct cast *cast,
                     bool *queued, struct error *error) {
    *queued = false;
    if (caster->battle &&
        !turns_check_cast(caster, combos_replace(world, caster, cast->ability), error))
        return false;
    if (switch_off(world, caster, cast->ability)) return true;
    if (caster->battle) return casting_start(world, caster, *cast, error);
    if (cast->ability->repeats) return auto_attack_begin(world, caster, cast, queued, error);
    *queued = !may_cut_in(world, caster, cast->ability);
    if (*queued) {
        caster->queued = *cast;
        return true;
    }
    const struct cast waiting = caster->queued;
    caster->queued = (struct cast){0};
    if (casting_start(world, caster, *cast, error)) return true;
    caster->queued = waiting;
    return false;
}

static void report_failure(struct world *world, const struct actor *caster, const struct cast *cast,
                           const struct error *error) {
    report_event(world, (struct event){.kind = EVENT_CAST_FAILED,
                                       .visible = VISIBLE_OWNER,
                                       .target = caster->id,
                                       .ability = cast->ability->is.id,
                                       .name = error_specs[error->code].name,
                                       .message = error->message});
}

static void start_next(struct world *world, struct actor *actor) {
    const struct cast next = actor->queued;
    struct error error;
    if (next.ability && may_cut_in(world, actor, next.ability)) {
        actor->queued = (struct cast){0};
        if (!switch_off(world, actor, next.ability) && !casting_start(world, actor, next, &error))
            report_failure(world, actor, &next, &error);
    }
    auto_attack_resume(world, actor);
}

static void finish_windup(struct world *world, struct actor *caster, const struct cast *cast,
                          bool pays) {
    struct act act = act_of(world, caster, cast);
    struct plan plan = {.asker = caster};
    struct error error;
    if (!check(&act, cast, pays, &error) ||
        !plan_check(&plan, &act, &cast->ability->actions, 1, &error)) {
        report_failure(world, caster, cast, &error);
        return;
    }
    if (pays) pay(&act.scene);
    execute(&act, &plan, cast);
}

void casting_resolve(struct world *world, struct actor *caster, const struct cast *cast) {
    finish_windup(world, caster, cast, false);
}

/* False if the channel is over: it could not go on, or its own actions ended it. */
static bool tick(struct world *world, struct actor *caster) {
    const struct cast cast = caster->cast;
    const struct channel_def *def = &cast.ability->channel;
    struct act act = act_of(world, caster, &cast);
    struct error error;
    act.scene.index = (double)caster->channel.ticks++;
    if (!check(&act, &cast, false, &error) ||
        !pools_check_costs(&act.scene, &def->cost, ability_price, cast.ability->is.id, &error)) {
        end_phase(world, caster);
        report_failure(world, caster, &cast, &error);
        return false;
    }
    pools_pay(&act.scene, &def->cost, ability_price);
    actions_run(&act, &def->on_tick);
    return caster->phase == PHASE_CHANNEL && caster->channel.ticks;
}

void casting_on_channel_tick(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    alarm_clear(world, &actor->channel_tick);
    if (tick(world, actor)) arm_tick(world, actor);
    else start_next(world, actor);
}

static void finish_channel(struct world *world, struct actor *caster, const struct cast *cast) {
    if (next_tick_ms(&caster->channel) <= world->now_ms && !tick(world, caster)) return;
    end_phase(world, caster);
    struct act act = act_of(world, caster, cast);
    struct error error;
    if (!check(&act, cast, false, &error)) {
        report_failure(world, caster, cast, &error);
        return;
    }
    begin_recovery(&act.scene, cast);
    actions_run(&act, &cast->ability->channel.on_end);
}

void casting_on_phase_end(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    const struct cast cast = actor->cast;
    const enum phase phase = actor->phase;
    if (phase == PHASE_CHANNEL) finish_channel(world, actor, &cast);
    else end_phase(world, actor);
    if (phase == PHASE_WINDUP)
        finish_windup(world, actor, &cast, cast.ability->pay == PAY_AT_EXECUTION);
    start_next(world, actor);
}
