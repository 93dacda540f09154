/* Each instance has one alarm, for its next tick or its end, whichever is sooner. So a tick that
 * falls on the end always comes before the expiry. */
#include "game/combat/effects.h"

#include "base/number.h"
#include "game/logic/hooks.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

enum { ABSORB_DECIMALS = 9 };

struct effect *effect_find(const struct actor *actor, uint64_t serial) {
    EACH (effect, &actor->effects) {
        if (effect->serial == serial) return effect;
    }
    return NULL;
}

int64_t effects_count_stacks(const struct actor *actor, const struct effect_def *def) {
    int64_t stacks = 0;
    EACH (effect, &actor->effects) stacks += effect->def == def ? effect->stacks : 0;
    return stacks;
}

static int64_t next_tick_ms(const struct effect *effect) {
    if (effect->period_ms == 0) return FOREVER;
    return effect->rhythm_ms +
           (int64_t)number_round((double)(effect->ticks + 1) * effect->period_ms);
}

static void arm(struct world *world, const struct actor *actor, struct effect *effect) {
    const int64_t due_ms = whole_min(next_tick_ms(effect), effect->ends_ms);
    if (due_ms == FOREVER) alarm_clear(world, &effect->alarm);
    else alarm_set(world, actor, &effect->alarm, due_ms, ALARM_EFFECT, effect->serial);
}

static void touch_effect(struct world *world, const struct actor *actor,
                         const struct effect *effect, uint32_t parts) {
    touch_parts(world, actor, CHANGE_EFFECT, effect->def->visible, effect->serial, parts);
}

static struct act act_of(struct world *world, struct actor *actor, const struct effect *effect) {
    struct act act = {.scene = scene_of_effect(world, actor, effect),
                      .origin = &effect->def->is,
                      .capture = effect->capture,
                      .chain = effect->chain};
    act.scene.traits.effect = effect->def;
    return act;
}

static void run(struct world *world, struct actor *actor, const struct effect *effect,
                const struct script *script) {
    if (!script->count) return;
    struct act act = act_of(world, actor, effect);
    act_hold(&act); /* its own actions may remove the instance */
    actions_run(&act, script);
    act_release(&act);
}

static void raise_moment(struct world *world, struct actor *actor, const struct effect *effect,
                         enum moment moment) {
    moment_raise(world, actor,
                 &(struct happening){moment, .source = effect->caster,
                                     .amount = (double)effect->stacks,
                                     .occasion.traits.effect = effect->def});
}

static void drop(struct world *world, struct actor *actor, struct effect *effect) {
    raise_moment(world, actor, effect, MOMENT_EFFECT_REMOVED);
    alarm_clear(world, &effect->alarm);
    touch_effect(world, actor, effect, 0);
    sources_changed(world, actor, &effect->def->grants);
    effect_release(effect);
    array_remove(&actor->effects, effect - actor->effects.at);
}

static bool matches(const struct effect *effect, actor_id bearer, struct effect_filter filter) {
    if (effect->lender) return false;
    if (filter.of_run) return effect->def->of_run;
    if (filter.from_others) return effect->caster != bearer;
    if (filter.ended_by_death) return !effect->def->survives_death;
    return filter.tag ? tags_answer_to(&effect->def->grants.tags, filter.tag)
                      : effect->def == filter.def;
}

void effects_remove(struct world *world, struct actor *actor, struct effect_filter filter,
                    int64_t count) {
    for (uint32_t i = actor->effects.count; i && count; i--) {
        if (!matches(&actor->effects.at[i - 1], actor->id, filter)) continue;
        drop(world, actor, &actor->effects.at[i - 1]);
        count--;
    }
    values_settle(world, actor);
}

void effects_take_stacks(struct world *world, struct actor *actor, const struct effect_def *def,
                         int64_t stacks) {
    for (uint32_t i = actor->effects.count; i && stacks > 0; i--) {
        struct effect *effect = &actor->effects.at[i - 1];
        if (!matches(effect, actor->id, (struct effect_filter){.def = def})) continue;
        const int64_t taken = whole_min(stacks, effect->stacks);
        stacks -= taken;
        if (taken == effect->stacks) {
            drop(world, actor, effect);
            continue;
        }
        effect->stacks -= taken;
        touch_effect(world, actor, effect, PARTS_EFFECT_STACKS);
        sources_changed(world, actor, &def->grants);
    }
    values_settle(world, actor);
}

void effects_recall(struct world *world, struct actor *actor, uint64_t lender,
                    const struct effect_def *def) {
    const uint32_t count = actor->effects.count;
    for (uint32_t i = count; i--;) {
        struct effect *effect = &actor->effects.at[i];
        if (effect->lender && (lender == ANY_LENDER || effect->lender == lender) &&
            (!def || effect->def == def))
            drop(world, actor, effect);
    }
    if (actor->effects.count != count) values_settle(world, actor);
}

static bool absorbs(const struct effect_def *def, const struct damage_type_def *type) {
    EACH_POINTER (listed, &def->absorb.types) {
        if (listed == type) return true;
    }
    return !def->absorb.types.count;
}

double effects_absorb(struct world *world, struct actor *actor, const struct damage_type_def *type,
                      double amount) {
    double absorbed = 0;
    EACH (effect, &actor->effects) {
        if (effect->absorb <= 0 || absorbed >= amount || !absorbs(effect->def, type)) continue;
        const struct scene scene = scene_of_effect(world, actor, effect);
        const double share = number_clamp(formula_or(effect->def->absorb.share, &scene, 1), 0, 1);
        /* In steps that the pool can hold, so that what the shield loses the pool is spared. */
        const double taken = fmin(effect->absorb, number_round_to((amount - absorbed) * share,
                                                                  (int)type->pool->decimals));
        effect->absorb = number_round_to(effect->absorb - taken, ABSORB_DECIMALS);
        absorbed += taken;
        touch_effect(world, actor, effect, PARTS_EFFECT_ABSORB);
    }
    return absorbed;
}

void effects_end_spent(struct world *world, struct actor *actor) {
    for (uint32_t i = actor->effects.count; i--;) {
        if (actor->effects.at[i].def->absorb.amount && actor->effects.at[i].absorb <= 0)
            drop(world, actor, &actor->effects.at[i]);
    }
}

static void expire(struct world *world, struct actor *actor, struct effect *effect) {
    const struct script *on_expire = &effect->def->on_expire;
    struct act act = act_of(world, actor, effect);
    act_hold(&act);
    drop(world, actor, effect);
    values_settle(world, actor);
    actions_run(&act, on_expire);
    act_release(&act);
}

/* False, with the effect gone, if it cannot be paid. */
static bool pay_upkeep(struct world *world, struct actor *actor, struct effect *effect) {
    const struct scene scene = scene_of_effect(world, actor, effect);
    struct error shortfall;
    if (pools_check_costs(&scene, &effect->def->upkeep, pool_plain_price, effect->def->is.id,
                          &shortfall)) {
        pools_pay(&scene, &effect->def->upkeep, pool_plain_price);
        return true;
    }
    drop(world, actor, effect);
    values_settle(world, actor);
    return false;
}

void effects_on_alarm(struct world *world, struct actor *actor, uint64_t key) {
    struct effect *effect = effect_find(actor, key);
    if (next_tick_ms(effect) <= whole_min(actor_now_ms(world, actor), effect->ends_ms)) {
        effect->ticks++;
        if (effect->def->upkeep.count && !pay_upkeep(world, actor, effect)) return;
        effect = effect_find(actor, key);
        if (effect) run(world, actor, effect, &effect->def->on_tick);
        effect = effect_find(actor, key);
    }
    if (effect && effect->ends_ms <= actor_now_ms(world, actor)) expire(world, actor, effect);
    else if (effect) arm(world, actor, effect);
}

void effects_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    EACH (effect, &actor->effects) {
        const int64_t shift_ms = retiming_shift_ms(retiming, effect->def->wall_clock);
        effect->rhythm_ms += shift_ms;
        if (effect->ends_ms != FOREVER) effect->ends_ms += shift_ms;
        if (retiming.away_ms && effect->def->wall_clock && effect->period_ms > 0)
            effect->ticks =
                number_to_count((double)(actor->paused_ms - effect->rhythm_ms) / effect->period_ms);
        arm(world, actor, effect);
    }
    EACH (diminished, &actor->diminished) diminished->resets_ms += retiming.shift_ms;
}

/* The oldest instance that a new one stacks with, and how many of those there are. */
static struct effect *find_like(const struct actor *actor, const struct effect *fresh,
                                int64_t *count) {
    struct effect *oldest = NULL;
    EACH (effect, &actor->effects) {
        if (effect->def != fresh->def || effect->lender != fresh->lender ||
            (fresh->def->per_caster && !fresh->lender && effect->caster != fresh->caster))
            continue;
        if (!oldest) oldest = effect;
        ++*count;
    }
    return oldest;
}

static struct effect *add(struct world *world, struct actor *actor, const struct effect *fresh) {
    array_reserve_one(&actor->effects);
    array_push(&actor->effects, *fresh);
    struct effect *effect = &actor->effects.at[actor->effects.count - 1];
    effect->serial = ++actor->last_serial;
    touch_effect(world, actor, effect, PARTS_NEW);
    arm(world, actor, effect);
    return effect;
}

/* The instance keeps its id and its rhythm. */
static struct effect *renew(struct world *world, struct actor *actor, struct effect *effect,
                            const struct effect *fresh) {
    const uint32_t parts = (effect->stacks != fresh->stacks ? PARTS_EFFECT_STACKS : 0) |
                           (effect->ends_ms != fresh->ends_ms ? PARTS_EFFECT_ENDS : 0) |
                           (effect->absorb != fresh->absorb ? PARTS_EFFECT_ABSORB : 0);
    effect_release(effect);
    effect->capture = fresh->capture;
    effect->chain = fresh->chain;
    effect->amount = fresh->amount;
    effect->absorb = fresh->absorb;
    effect->caster = fresh->caster;
    effect->stacks = fresh->stacks;
    effect->ends_ms = fresh->ends_ms;
    EACH (modifier, &effect->def->grants.modifiers) {
        if (modifier->amounts[MODIFIER_OVERRIDE]) effect->renewed = ++actor->last_serial;
    }
    if (parts) touch_effect(world, actor, effect, parts);
    else if (!effect->lender) touch(world, actor, CHANGE_UNSEEN, VISIBLE_SERVER);
    if (effect->alarm.at_ms != whole_min(next_tick_ms(effect), effect->ends_ms))
        arm(world, actor, effect);
    return effect;
}

static bool has_room(struct world *world, const struct actor *actor, const struct effect_def *def) {
    if (actor->effects.count < EFFECTS_PER_ACTOR_MAX) return true;
    world_report_limit(world, LIMIT_EFFECTS, def->is.id);
    return false;
}

/* Takes over the holds of `fresh`. NULL if settling has killed the bearer, and ended it. */
static const struct effect *put_on(struct world *world, struct actor *actor, struct effect *renewed,
                                   const struct effect *fresh) {
    const struct effect *effect =
        renewed ? renew(world, actor, renewed, fresh) : add(world, actor, fresh);
    const uint64_t serial = effect->serial;
    sources_changed(world, actor, &fresh->def->grants);
    raise_moment(world, actor, effect, MOMENT_EFFECT_APPLIED);
    values_settle(world, actor);
    return effect_find(actor, serial);
}

void effects_apply(const struct act *act, struct application application) {
    struct world *world = act->scene.world;
    struct actor *actor = act->subject;
    const struct effect_def *def = application.def;
    if (!application.stacks || (actor->dead && !def->survives_death) ||
        actor_is_immune(world, actor, def))
        return;

    int64_t like_count = 0;
    struct effect *like =
        find_like(actor, &(struct effect){.def = def, .caster = act_doer(act)->id}, &like_count);
    struct effect *renewed = def->stacking == STACKING_INDEPENDENT ? NULL : like;
    struct effect fresh;
    if (!(like || has_room(world, actor, def)) ||
        !effect_prepare(act, actor, application, renewed, &fresh))
        return;
    if (like && !renewed &&
        (actor->effects.count >= EFFECTS_PER_ACTOR_MAX || like_count >= def->max_stacks))
        drop(world, actor, like);
    const struct effect *applied = put_on(world, actor, renewed, &fresh);
    if (applied) run(world, actor, applied, &def->on_apply);
}

void effects_lend(struct world *world, struct actor *actor, const struct effect *model) {
    int64_t like_count = 0;
    struct effect *renewed = find_like(actor, model, &like_count);
    if (actor_is_immune(world, actor, model->def) ||
        !(renewed || has_room(world, actor, model->def)))
        return;
    struct effect fresh = *model;
    const int64_t lag_ms = world->now_ms - actor_now_ms(world, actor); /* in a battle */
    fresh.rhythm_ms -= lag_ms;
    if (fresh.ends_ms != FOREVER) fresh.ends_ms -= lag_ms;
    capture_hold(fresh.capture);
    chain_hold(fresh.chain);
    const struct scene scene = scene_of_effect(world, actor, &fresh);
    fresh.absorb = effect_shield(&scene, fresh.def, renewed);
    if (fresh.period_ms > 0)
        fresh.ticks = number_to_count((double)(world->now_ms - model->rhythm_ms) / fresh.period_ms);
    const struct effect *lent = put_on(world, actor, renewed, &fresh);
    if (!lent || !actor->is_formed) return; /* after a reload it is not news */
    const struct act act = act_of(world, actor, lent);
    moments_defer(&act, &model->def->on_apply);
}
