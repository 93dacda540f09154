#include "game/stats/pools.h"

#include "base/number.h"
#include "game/stats/values.h"

static double after_adding(const struct world *world, const struct actor *actor,
                           const struct pool_def *pool, double amount) {
    const double max = actor->values[value_of_pool_max(world->content, pool)];
    return number_round_to(number_clamp(pool_held(world, actor, pool) + amount, 0, max),
                           (int)pool->decimals);
}

double pool_add(struct world *world, struct actor *actor, const struct pool_def *pool,
                double amount) {
    const uint32_t value = value_of_pool(world->content, pool);
    const double before = actor->values[value];
    actor->values[value] = after_adding(world, actor, pool, amount);
    if (actor->values[value] == before) return 0;
    if (!actor->present && !actor->is_trial) actor->surplus[pool->is.index] = 0;
    values_pass_on(world, actor, value);
    touch_key(world, actor, CHANGE_POOL, pool->visible, pool->is.index);
    return number_round_to(actor->values[value] - before, (int)pool->decimals);
}

double pool_plain_price(const struct scene *scene, const struct amount *cost) {
    return formula_value(cost->formula, scene);
}

static double rounded_price(const struct scene *scene, const struct amount *cost,
                            pool_price *price) {
    return number_round_to(fmax(0, price(scene, cost)),
                           (int)((const struct pool_def *)cost->of)->decimals);
}

bool pools_check_costs(const struct scene *scene, const struct amounts *costs, pool_price *price,
                       const char *what, struct error *error) {
    EACH (cost, costs) {
        const struct pool_def *pool = cost->of;
        const double need = rounded_price(scene, cost, price);
        const double have = pool_held(scene->world, scene->roles[ROLE_HOLDER].actor, pool);
        if (number_compare(have, need) >= (pool->vital ? 1 : 0)) continue;
        if (pool->visible == VISIBLE_SERVER)
            return refuse(error, ERROR_NOT_ENOUGH, "you cannot pay for %s now", what);
        char texts[2][NUMBER_TEXT_BYTES];
        return refuse_with(error, ERROR_NOT_ENOUGH,
                           DETAILS(TEXT_DETAIL("pool", pool->is.id), NUMBER_DETAIL("need", need),
                                   NUMBER_DETAIL("have", have)),
                           "%s needs %s%s %s; you have %s", what, pool->vital ? "more than " : "",
                           format_number(texts[0], need), pool->is.id,
                           format_number(texts[1], have));
    }
    return true;
}

void pools_pay(const struct scene *scene, const struct amounts *costs, pool_price *price) {
    if (!costs->count) return;
    struct actor *payer = scene->roles[ROLE_HOLDER].actor;
    /* All are worked out before any is paid, as they were checked. */
    ARRAY(double) prices = {0};
    EACH (cost, costs) array_push(&prices, rounded_price(scene, cost, price));
    for (uint32_t i = 0; i < prices.count; i++)
        pool_add(scene->world, payer, costs->at[i].of, -prices.at[i]);
    array_free(&prices);
    values_settle(scene->world, payer);
}

void pools_refill(const struct world *world, struct actor *actor) {
    EACH_POINTER (pool, &world->content->pools) {
        actor->values[value_of_pool(world->content, pool)] = POOL_UNFILLED;
        values_mark_stale(world, actor, value_of_pool(world->content, pool));
    }
}

void pools_take_back_surplus(struct world *world, struct actor *actor) {
    values_settle(world, actor);
    EACH_POINTER (pool, &world->content->pools) {
        const double surplus = actor->surplus[pool->is.index];
        actor->surplus[pool->is.index] = 0;
        if (surplus > 0 && !actor->dead) pool_add(world, actor, pool, surplus);
    }
    values_settle(world, actor);
}

bool pools_vital_is_empty(const struct world *world, const struct actor *actor) {
    EACH_POINTER (pool, &world->content->pools) {
        if (pool->vital && pool_held(world, actor, pool) <= 0) return true;
    }
    return false;
}

static double regen_of(const struct world *world, const struct actor *actor,
                       const struct pool_def *pool) {
    return actor->values[value_of_regen(world->content, pool)];
}

void pools_review_regeneration(struct world *world, struct actor *actor) {
    EACH_POINTER (pool, &world->content->pools) {
        struct alarm *alarm = &actor->regeneration[pool->is.index];
        if (!pool->regen && !alarm->set) continue;
        const bool has_room =
            !actor->dead && after_adding(world, actor, pool, regen_of(world, actor, pool)) !=
                                pool_held(world, actor, pool);
        if (!has_room) alarm_clear(world, alarm);
        else if (!alarm->set)
            alarm_set(world, actor, alarm, actor_now_ms(world, actor) + pool->period_ms,
                      ALARM_REGENERATION, pool->is.index);
    }
}

void pools_on_regeneration(struct world *world, struct actor *actor, uint64_t key) {
    const struct pool_def *pool = world->content->pools.at[key];
    alarm_clear(world, &actor->regeneration[key]);
    pool_add(world, actor, pool, regen_of(world, actor, pool));
    values_settle(world, actor);
}

void pools_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    for (uint32_t i = 0; i < world->content->pools.count; i++)
        alarm_shift(world, actor, &actor->regeneration[i], retiming.shift_ms, ALARM_REGENERATION,
                    i);
}
