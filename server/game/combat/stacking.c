/* What applying an effect comes to: its stacks, its end, its period and what it keeps of its
 * caster. */
#include "base/number.h"
#include "game/combat/effects.h"
#include "game/scene.h"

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
        category->factors.at[whole_min(state->applications, category->factors.count - 1)];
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
    return def->diminishing && actor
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
            : whole_min(left_ms, (int64_t)number_round(def->carry_over * (double)duration_ms));
    const int64_t cap_ms = def->max_duration
                               ? number_seconds_to_ms(formula_value(def->max_duration, scene))
                               : DURATION_MAX_MS;
    return now_ms + whole_min(kept_ms + duration_ms, cap_ms ? cap_ms : 1);
}

static struct capture *capture_doer(const struct act *act, const struct effect_def *def) {
    const struct content *content = act->scene.content;
    if (!content->captured.count) return NULL;
    struct scene scene = act->scene;
    scene.roles[ROLE_SOURCE] = *act_doer(act);
    scene.traits.effect = def;
    struct capture *capture = capture_new(content);
    for (uint32_t i = 0; i < content->captured.count; i++)
        capture->values[i] =
            scene_read(&scene, (struct value_read){ROLE_SOURCE, content->captured.at[i]});
    return capture;
}

double effect_shield(const struct scene *scene, const struct effect_def *def,
                     const struct effect *renewed) {
    const double amount = fmax(0, formula_or(def->absorb.amount, scene, 0));
    if (!renewed) return amount;
    return def->stacking == STACKING_INTENSITY && renewed->stacks < def->max_stacks
               ? renewed->absorb + amount
               : fmax(renewed->absorb, amount);
}

void effect_release(const struct effect *effect) {
    capture_release(effect->capture);
    chain_release(effect->chain);
}

bool effect_prepare(const struct act *act, struct actor *bearer, struct application application,
                    const struct effect *renewed, struct effect *fresh) {
    struct world *world = act->scene.world;
    const struct effect_def *def = application.def;
    const int64_t now_ms = bearer ? actor_now_ms(world, bearer) : world->now_ms;
    *fresh = (struct effect){.def = def,
                             .caster = act_doer(act)->id,
                             .stacks = 1,
                             .amount = application.amount,
                             .rhythm_ms = now_ms,
                             .capture = def->needs_caster ? capture_doer(act, def) : NULL,
                             .chain = chain_hold(act->chain)};
    if (def->stacking == STACKING_INTENSITY)
        fresh->stacks =
            whole_min(application.stacks + (renewed ? renewed->stacks : 0), def->max_stacks);
    const struct scene scene = scene_of_effect(world, bearer, fresh);
    const int64_t duration_ms = duration_of(&scene, bearer, application);
    if (!duration_ms) {
        effect_release(fresh);
        return false;
    }
    int64_t left_ms = 0;
    if (renewed && renewed->ends_ms > now_ms)
        left_ms = renewed->ends_ms == FOREVER ? FOREVER : renewed->ends_ms - now_ms;
    fresh->ends_ms = end_of(&scene, def, now_ms, left_ms, duration_ms);
    fresh->absorb = effect_shield(&scene, def, renewed);
    if (def->period && !renewed)
        fresh->period_ms =
            number_clamp(formula_value(def->period, &scene) * 1000, 1, (double)DURATION_MAX_MS);
    return true;
}
