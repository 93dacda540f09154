/* Each instance has one alarm, for its next tick or its end, whichever is sooner. So a tick that
 * falls on the end always comes before the expiry. */
#include "game/combat/effects.h"

#include "base/number.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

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
    const int64_t due_ms = least(next_tick_ms(effect), effect->ends_ms);
    if (due_ms == FOREVER) alarm_clear(world, &effect->alarm);
    else alarm_set(world, actor, &effect->alarm, due_ms, ALARM_EFFECT, effect->serial);
}

static void touch_effect(struct world *world, const struct actor *actor,
                         const struct effect *effect, uint32_t parts) {
    touch_parts(world, actor, CHANGE_EFFECT, effect->def->visible, effect->serial, parts);
}

/* Takes a copy of the instance, because its own actions may remove it. */
static void run(struct world *world, struct actor *actor, struct effect effect,
                const struct script *script) {
    if (!script->count) return;
    struct act act = {.scene = scene_of_effect(world, actor, &effect),
                      .origin = &effect.def->is,
                      .capture = capture_hold(effect.capture),
                      .effect = effect.def->visible == VISIBLE_PUBLIC ? effect.def->is.id : NULL};
    actions_run(&act, script);
    capture_release(act.capture);
}

static void drop(struct world *world, struct actor *actor, struct effect *effect) {
    alarm_clear(world, &effect->alarm);
    touch_effect(world, actor, effect, 0);
    sources_changed(world, actor, &effect->def->grants);
    capture_release(effect->capture);
    array_remove(&actor->effects, effect - actor->effects.at);
}

static bool matches(const struct effect_def *def, struct effect_filter filter) {
    if (filter.ended_by_death) return !def->survives_death;
    return filter.tag ? grants_answer_to(&def->grants, filter.tag) : def == filter.def;
}

void effects_remove(struct world *world, struct actor *actor, struct effect_filter filter,
                    int64_t count) {
    for (uint32_t i = actor->effects.count; i && count; i--) {
        if (!matches(actor->effects.at[i - 1].def, filter)) continue;
        drop(world, actor, &actor->effects.at[i - 1]);
        count--;
    }
    values_settle(world, actor);
}

static void expire(struct world *world, struct actor *actor, struct effect *effect) {
    const struct effect ended = *effect;
    capture_hold(ended.capture);
    drop(world, actor, effect);
    values_settle(world, actor);
    run(world, actor, ended, &ended.def->on_expire);
    capture_release(ended.capture);
}

void effects_on_alarm(struct world *world, struct actor *actor, uint64_t key) {
    struct effect *effect = effect_find(actor, key);
    if (next_tick_ms(effect) <= least(world->now_ms, effect->ends_ms)) {
        effect->ticks++;
        run(world, actor, *effect, &effect->def->on_tick);
        effect = effect_find(actor, key);
    }
    if (effect && effect->ends_ms <= world->now_ms) expire(world, actor, effect);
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

/* Shortens the duration by its category's factor, and counts the application unless that leaves
 * none. */
static int64_t diminish(struct actor *actor, const struct diminishing_def *category, int64_t now_ms,
                        int64_t duration_ms) {
    uint32_t index = 0;
    while (index < actor->diminished.count &&
           actor->diminished.at[index].category->is.index < category->is.index)
        index++;
    if (index == actor->diminished.count || actor->diminished.at[index].category != category)
        array_insert(&actor->diminished, index, (struct diminished){.category = category});
    struct diminished *state = &actor->diminished.at[index];
    if (now_ms >= state->resets_ms) state->applications = 0;
    const double factor =
        category->factors.at[least(state->applications, category->factors.count - 1)];
    duration_ms = number_seconds_to_ms((double)duration_ms / 1000 * factor);
    if (!duration_ms) return 0;
    state->applications++;
    state->resets_ms = now_ms + duration_ms + category->window_ms;
    return duration_ms;
}

/* 0 if it would end at once. */
static int64_t duration_of(const struct scene *scene, struct actor *actor,
                           struct application application) {
    const struct effect_def *def = application.def;
    if (!application.has_seconds && !def->duration) return FOREVER;
    const int64_t duration_ms = number_seconds_to_ms(
        application.has_seconds ? application.seconds : formula_value(def->duration, scene));
    return def->diminishing
               ? diminish(actor, def->diminishing, actor_now_ms(scene->world, actor), duration_ms)
               : duration_ms;
}

/* `left_ms` is what the instance had left, or 0 for a new one. */
static int64_t end_of(const struct scene *scene, const struct effect_def *def, int64_t now_ms,
                      int64_t left_ms, int64_t duration_ms) {
    if (duration_ms == FOREVER || (left_ms == FOREVER && def->stacking == STACKING_DURATION))
        return FOREVER;
    const int64_t kept_ms =
        def->stacking == STACKING_DURATION
            ? left_ms
            : least(left_ms, (int64_t)number_round(def->carry_over * (double)duration_ms));
    const int64_t cap_ms = def->max_duration
                               ? number_seconds_to_ms(formula_value(def->max_duration, scene))
                               : DURATION_MAX_MS;
    return now_ms + least(kept_ms + duration_ms, cap_ms ? cap_ms : 1);
}

static struct capture *capture_source(const struct act *act) {
    const struct content *content = act->scene.content;
    if (!content->captured.count) return NULL;
    struct capture *capture = capture_new(content);
    for (uint32_t i = 0; i < content->captured.count; i++)
        capture->values[i] =
            scene_read(&act->scene, (struct value_read){ROLE_SOURCE, content->captured.at[i]});
    return capture;
}

/* The oldest instance that a new one stacks with, and how many of those there are. */
static struct effect *find_like(const struct actor *actor, const struct effect *fresh,
                                int64_t *count) {
    struct effect *oldest = NULL;
    EACH (effect, &actor->effects) {
        if (effect->def != fresh->def ||
            (fresh->def->per_caster && effect->caster != fresh->caster))
            continue;
        if (!oldest) oldest = effect;
        ++*count;
    }
    return oldest;
}

static struct effect *add(struct world *world, struct actor *actor, const struct effect *fresh) {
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
                           (effect->ends_ms != fresh->ends_ms ? PARTS_EFFECT_ENDS : 0);
    capture_release(effect->capture);
    effect->capture = fresh->capture;
    effect->caster = fresh->caster;
    effect->stacks = fresh->stacks;
    effect->ends_ms = fresh->ends_ms;
    EACH (modifier, &effect->def->grants.modifiers) {
        if (modifier->amounts[MODIFIER_OVERRIDE]) effect->renewed = ++actor->last_serial;
    }
    if (parts) touch_effect(world, actor, effect, parts);
    if (effect->alarm.at_ms != least(next_tick_ms(effect), effect->ends_ms))
        arm(world, actor, effect);
    return effect;
}

/* Works out the stacks, the end and the period of `fresh`. False if it would end at once. */
static bool size_up(struct world *world, struct actor *actor, struct application application,
                    const struct effect *renewed, struct effect *fresh) {
    const struct effect_def *def = fresh->def;
    const int64_t now_ms = actor_now_ms(world, actor);
    if (def->stacking == STACKING_INTENSITY)
        fresh->stacks =
            least(application.stacks + (renewed ? renewed->stacks : 0), def->max_stacks);
    const struct scene scene = scene_of_effect(world, actor, fresh);
    const int64_t duration_ms = duration_of(&scene, actor, application);
    if (!duration_ms) return false;
    int64_t left_ms = 0;
    if (renewed && renewed->ends_ms > now_ms)
        left_ms = renewed->ends_ms == FOREVER ? FOREVER : renewed->ends_ms - now_ms;
    fresh->ends_ms = end_of(&scene, def, now_ms, left_ms, duration_ms);
    fresh->rhythm_ms = now_ms;
    if (def->period && !renewed)
        fresh->period_ms =
            number_clamp(formula_value(def->period, &scene) * 1000, 1, (double)DURATION_MAX_MS);
    return true;
}

void effects_apply(const struct act *act, struct application application) {
    struct world *world = act->scene.world;
    struct actor *actor = act->subject;
    const struct effect_def *def = application.def;
    if (!application.stacks || (actor->dead && !def->survives_death) ||
        actor_is_immune(world, actor, def))
        return;

    struct effect fresh = {.def = def, .caster = act->scene.roles[ROLE_SOURCE].id, .stacks = 1};
    int64_t like_count = 0;
    struct effect *like = find_like(actor, &fresh, &like_count);
    struct effect *renewed = def->stacking == STACKING_INDEPENDENT ? NULL : like;
    const bool is_full = actor->effects.count >= EFFECTS_PER_ACTOR_MAX;
    if (is_full && !like) {
        world_report_limit(world, LIMIT_EFFECTS, def->is.id);
        return;
    }
    fresh.capture = def->needs_caster ? capture_source(act) : NULL;
    if (!size_up(world, actor, application, renewed, &fresh)) {
        capture_release(fresh.capture);
        return;
    }
    if (like && !renewed && (is_full || like_count >= def->max_stacks)) drop(world, actor, like);
    const uint64_t serial =
        (renewed ? renew(world, actor, renewed, &fresh) : add(world, actor, &fresh))->serial;
    sources_changed(world, actor, &def->grants);
    values_settle(world, actor);
    const struct effect *applied =
        effect_find(actor, serial); /* settling may have killed the bearer */
    if (applied) run(world, actor, *applied, &def->on_apply);
}
