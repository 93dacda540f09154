#include "game/stats/values.h"

#include "base/number.h"
#include "game/abilities/known.h"
#include "game/combat/death.h"
#include "game/logic/hooks.h"
#include "game/scene.h"
#include "game/stats/modifiers.h"
#include "game/stats/pools.h"
#include "game/stats/reviews.h"
#include "game/world/movement.h"

void values_mark_stale(const struct world *world, struct actor *actor, uint32_t value) {
    const uint32_t rank = world->content->values.at[value].rank;
    actor->stale[rank / 64] |= UINT64_C(1) << (rank % 64);
}

void values_mark_all_stale(const struct world *world, struct actor *actor) {
    for (uint32_t value = 0; value < world->content->values.count; value++)
        values_mark_stale(world, actor, value);
}

void values_pass_on(const struct world *world, struct actor *actor, uint32_t value) {
    if (value <= VALUE_FACTS && world->content->awaits_honors && actor_is_character(actor))
        actor->reviews |= REVIEW_HONORS;
    EACH (dependent, &world->content->values.at[value].dependents)
        values_mark_stale(world, actor, *dependent);
}

static double work_out_base(const struct scene *scene, const struct stat_def *stat) {
    const struct stat_base base = stat_work_out_base_in(scene, stat);
    const double sum = base.own + base.allocated + base.growth;
    return isfinite(sum) ? sum : 0;
}

static double work_out_xp_to_next(const struct scene *scene, const struct actor *actor) {
    const struct levels_def *levels = &scene->content->game.levels;
    if (actor_level(actor) >= levels->max) return 0;
    return number_clamp(number_round(formula_value(levels->xp_to_next, scene)), 1,
                        (double)WHOLE_MAX);
}

/* An actor that is new, is loaded or leaves lacks its groups' effects only for now. They go one by
 * one, so room may come back, and this returns what the pool then holds. */
static double share_with_surplus(struct actor *actor, const struct pool_def *pool, double held,
                                 double max) {
    double *surplus = &actor->surplus[pool->is.index];
    if (actor->is_trial) return held;
    if (held == POOL_UNFILLED) {
        const bool is_new_monster = !actor->is_formed && !actor->life && !actor_is_played(actor);
        *surplus = is_new_monster && !pool->start ? POOL_UNFILLED : 0;
    } else if (!actor->present || actor->is_leaving) {
        if (actor->is_formed) *surplus = 0;
        if (actor->is_formed || *surplus == POOL_UNFILLED) return held;
        held += *surplus;
        *surplus = fmax(0, held - max);
    }
    return held;
}

static double work_out_pool(const struct scene *scene, struct actor *actor,
                            const struct pool_def *pool) {
    const double max = actor->values[value_of_pool_max(scene->content, pool)];
    const double held =
        share_with_surplus(actor, pool, actor->values[value_of_pool(scene->content, pool)], max);
    if (held != POOL_UNFILLED) return fmin(held, max);
    return number_clamp(number_round_to(formula_or(pool->start, scene, max), (int)pool->decimals),
                        0, max);
}

static double work_out(const struct scene *scene, struct actor *actor, uint32_t index) {
    const struct value_def *value = &scene->content->values.at[index];
    const struct pool_def *pool = value->of;
    switch (value->kind) {
    case VALUE_SPEED: return fmax(0, formula_value(scene->content->game.speed, scene));
    case VALUE_XP_TO_NEXT: return work_out_xp_to_next(scene, actor);
    case VALUE_STAT_BASE: return work_out_base(scene, value->of);
    case VALUE_STAT: return stat_work_out_in(scene, value->of, NULL).value;
    case VALUE_POOL_MAX:
        return number_round_to(fmax(0, formula_value(pool->max, scene)), (int)pool->decimals);
    case VALUE_POOL_REGEN: return formula_or(pool->regen, scene, 0);
    case VALUE_POOL: return work_out_pool(scene, actor, pool);
    default: return actor->values[index];
    }
}

static void announce(struct world *world, struct actor *actor, const struct value_def *value,
                     double change) {
    const struct stat_def *stat = value->of;
    const struct pool_def *pool = value->of;
    if (value->kind == VALUE_STAT && moment_is_heard(actor, MOMENT_STAT_CHANGED))
        moment_raise(world, actor,
                     &(struct happening){MOMENT_STAT_CHANGED, .about = stat, .amount = change});
    if (value->kind == VALUE_STAT)
        touch_key(world, actor, CHANGE_STAT, stat->visible, stat->is.index);
    else if (value->kind == VALUE_POOL)
        touch_key(world, actor, CHANGE_POOL, pool->visible, pool->is.index);
    else if (value->kind == VALUE_XP_TO_NEXT) touch(world, actor, CHANGE_XP_TO_NEXT, VISIBLE_OWNER);
    else if (value->kind == VALUE_SPEED && !actor->is_trial) movement_follow_speed(world, actor);
}

void values_settle(struct world *world, struct actor *actor) {
    const struct content *content = world->content;
    const struct scene scene = scene_of(world, actor);
    if (actor->reviews & REVIEW_PASSIVES) known_review_passives(world, actor);
    for (uint32_t word = 0; word < values_stale_words(content); word++) {
        while (actor->stale[word]) {
            const uint32_t index =
                content->value_by_rank[word * 64 + (uint32_t)__builtin_ctzll(actor->stale[word])];
            actor->stale[word] &= actor->stale[word] - 1;
            const double value = work_out(&scene, actor, index);
            if (value == actor->values[index]) continue;
            const double change = value - actor->values[index];
            actor->values[index] = value;
            values_pass_on(world, actor, index);
            announce(world, actor, &content->values.at[index], change);
        }
    }
    if (actor->is_trial) return;
    if (!actor->dead && pools_vital_is_empty(world, actor)) {
        actor_fall(world, actor, &(struct happening){0});
        return;
    }
    pools_review_regeneration(world, actor);
    if (actor->reviews) reviews_run(world, actor);
    if (moment_is_heard(actor, MOMENT_NONE)) fibers_stir(world, actor);
}

static struct actor copy_for_trial(const struct world *world, const struct actor *actor) {
    const struct content *content = world->content;
    struct actor trial = *actor;
    trial.is_trial = true;

    trial.values = memory_copy(actor->values, content->values.count * sizeof *actor->values);
    trial.stale = memory_copy(actor->stale, values_stale_words(content) * sizeof *actor->stale);
    trial.equipment =
        memory_copy(actor->equipment, content->slots.count * sizeof *actor->equipment);
    trial.wallet = memory_copy(actor->wallet, content->currencies.count * sizeof *actor->wallet);
    trial.items.at = memory_copy(actor->items.at, actor->items.count * sizeof *actor->items.at);
    trial.items.capacity = actor->items.count;
    trial.gear_sources.at = memory_copy(actor->gear_sources.at,
                                        actor->gear_sources.count * sizeof *actor->gear_sources.at);
    trial.gear_sources.capacity = actor->gear_sources.count;
    trial.passives.at =
        memory_copy(actor->passives.at, actor->passives.count * sizeof *actor->passives.at);
    trial.passives.capacity = actor->passives.count;
    return trial;
}

struct actor trial_begin(const struct world *world, const struct actor *actor) {
    struct actor trial = copy_for_trial(world, actor);
    if (!actor->leader) return trial;
    const struct actor keeper = copy_for_trial(world, actor->leader);
    trial.leader = memory_copy(&keeper, sizeof keeper);
    return trial;
}

static void free_copy(struct actor *trial) {
    free(trial->values);
    free(trial->stale);
    free(trial->equipment);
    free(trial->wallet);
    free(trial->items.at);
    free(trial->gear_sources.at);
    free(trial->passives.at);
}

void trial_end(struct actor *trial) {
    free_copy(trial);
    if (trial->leader) free_copy(trial->leader);
    free(trial->leader);
}
