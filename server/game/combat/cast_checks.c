#include "game/combat/cast_checks.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/combat/cooldowns.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/world/movement.h"

bool actors_are_enemies(const struct actor *attacker, const struct actor *other) {
    if (attacker == other || !attacker->def->faction) return false;
    EACH_POINTER (enemy, &attacker->def->faction->enemies) {
        if (enemy == other->def->faction) return true;
    }
    return false;
}

bool actors_are_allies(const struct actor *a, const struct actor *b) {
    return a == b || (a->def->faction == b->def->faction && !actors_are_enemies(a, b));
}

bool cast_check_known(const struct world *world, const struct actor *caster,
                      const struct ability_def *ability, struct error *error) {
    return actor_has_ability(world, caster, ability) ||
           refuse_with(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("ability", ability->is.id)),
                       "you do not have the ability %s", ability->is.id);
}

static bool check_side(const struct actor *caster, const struct actor *target,
                       const struct ability_def *ability, struct error *error) {
    const bool fits = ability->target == TARGET_ENEMY
                          ? actors_are_enemies(caster, target)
                          : ability->target != TARGET_ALLY || actors_are_allies(caster, target);
    return fits || refuse_with(error, ERROR_FORBIDDEN,
                               DETAILS(TEXT_DETAIL("ability", ability->is.id),
                                       TEXT_DETAIL("needs", targeting_names[ability->target])),
                               "%s needs an %s as its target, and actor %" PRIu64 " is not one",
                               ability->is.id, targeting_names[ability->target], target->id);
}

bool cast_check_target(struct scene *scene, const struct cast *cast, struct error *error) {
    const struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    if (cast->ability->target == TARGET_POINT) {
        scene->roles[ROLE_TARGET] = participant_of(NULL);
        return movement_check_inside(caster->zone, cast->aim.at, error);
    }
    if (cast->target == caster->id) return check_side(caster, caster, cast->ability, error);
    struct actor *target = actor_find(scene->world, cast->target);
    char id[NUMBER_TEXT_BYTES];
    if (!target || target->zone != caster->zone)
        return refuse_with(error, ERROR_NOT_FOUND,
                           DETAILS(TEXT_DETAIL("target", format_id(id, cast->target))),
                           "there is no actor %" PRIu64 " in this zone", cast->target);
    if (!check_side(caster, target, cast->ability, error)) return false;
    if (target->dead && !cast->ability->targets_dead)
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("target", format_id(id, cast->target))),
                           "actor %" PRIu64 " is dead", target->id);
    scene->roles[ROLE_TARGET] = participant_of(target);
    return true;
}

bool cast_check_requirement(const struct scene *scene, const struct ability_def *ability,
                            struct error *error) {
    return requirement_check(scene, ability->requirement, "ability", &ability->is, error);
}

bool cast_check_cooldown(const struct scene *scene, const struct ability_def *ability,
                         struct error *error) {
    const int64_t left_ms =
        cooldown_left_ms(scene->world, scene->roles[ROLE_HOLDER].actor, ability);
    return !left_ms || refuse_with(error, ERROR_ON_COOLDOWN,
                                   DETAILS(TEXT_DETAIL("ability", ability->is.id),
                                           NUMBER_DETAIL("ends", scene->world->now_ms + left_ms),
                                           NUMBER_DETAIL("left", left_ms)),
                                   "%s is ready in %g s", ability->is.id, (double)left_ms / 1000);
}

bool cast_check_range(const struct scene *scene, const struct cast *cast, struct error *error) {
    if (!cast->ability->range) return true;
    const struct actor *target = scene->roles[ROLE_TARGET].actor;
    const struct point from = actor_position(scene->world, scene->roles[ROLE_HOLDER].actor);
    const double distance =
        point_distance(from, target ? actor_position(scene->world, target) : cast->aim.at);
    const double range = fmax(0, formula_value(cast->ability->range, scene));
    if (number_compare(distance, range + scene->content->game.range_tolerance) <= 0) return true;
    if (target && distance > target->zone->view_radius) /* the caster is not to know where it is */
        return refuse_with(
            error, ERROR_OUT_OF_RANGE,
            DETAILS(TEXT_DETAIL("ability", cast->ability->is.id), NUMBER_DETAIL("range", range)),
            "%s reaches %g; the target is out of sight", cast->ability->is.id, range);
    const double shown = number_ceil(distance * 100) / 100;
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("ability", cast->ability->is.id),
                               NUMBER_DETAIL("range", range), NUMBER_DETAIL("distance", shown)),
                       "%s reaches %g; the target is %g away", cast->ability->is.id, range, shown);
}

double cast_cost(const struct scene *scene, const struct amount *cost) {
    const struct pool_def *pool = cost->of;
    return number_round_to(fmax(0, formula_value(cost->formula, scene)), (int)pool->decimals);
}

bool cast_check_cost(const struct scene *scene, const struct ability_def *ability,
                     struct error *error) {
    EACH (cost, &ability->cost) {
        const struct pool_def *pool = cost->of;
        const double need = cast_cost(scene, cost);
        const double have = pool_held(scene->world, scene->roles[ROLE_HOLDER].actor, pool);
        if (number_compare(have, need) >= (pool->vital ? 1 : 0)) continue;
        if (pool->visible == VISIBLE_SERVER)
            return refuse(error, ERROR_NOT_ENOUGH, "you cannot pay for %s now", ability->is.id);
        char texts[2][NUMBER_TEXT_BYTES];
        return refuse_with(error, ERROR_NOT_ENOUGH,
                           DETAILS(TEXT_DETAIL("pool", pool->is.id), NUMBER_DETAIL("need", need),
                                   NUMBER_DETAIL("have", have)),
                           "%s needs %s%s %s; you have %s", ability->is.id,
                           pool->vital ? "more than " : "", format_number(texts[0], need),
                           pool->is.id, format_number(texts[1], have));
    }
    return true;
}
