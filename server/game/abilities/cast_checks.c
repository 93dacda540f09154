#include "game/abilities/cast_checks.h"

#include <inttypes.h>

#include "game/abilities/combos.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/combat/sides.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

bool cast_check_known(const struct world *world, const struct actor *caster,
                      const struct ability_def *ability, struct error *error) {
    const bool is_known =
        known_rank(world, caster, ability) ||
        (ability->combo.replaces && known_rank(world, caster, ability->combo.replaces));
    if (!is_known)
        return refuse_with(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("ability", ability->is.id)),
                           "you do not have the ability %s", ability->is.id);
    return !ability->is_only_passive ||
           refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("ability", ability->is.id)),
                       "%s is passive, and is not cast", ability->is.id);
}

bool cast_take_aim(struct world *world, const struct actor *caster, struct cast *cast,
                   struct error *error) {
    const struct ability_def *ability = cast->ability;
    if (cast->target && cast->aim.given)
        return refuse(error, ERROR_BAD_REQUEST, "give 'target' or 'pos', not both");
    if (ability->target >= TARGET_POINT && cast->target) {
        const struct actor *target = reach_find(world, caster, cast->target, error);
        if (!target) return false;
        *cast = (struct cast){.ability = ability, .aim = {true, actor_position(world, target)}};
    }
    if (ability->target == TARGET_DIRECTION) return true; /* with no aim, it follows the facing */
    if (ability->target == TARGET_POINT)
        return cast->aim.given ||
               refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "pos")),
                           "%s needs a 'pos'", ability->is.id);
    if (ability->target == TARGET_SELF || (ability->target == TARGET_ALLY && !cast->target))
        *cast = (struct cast){.ability = ability, .target = caster->id};
    return cast->target ||
           refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "target")),
                       "%s needs a 'target'", ability->is.id);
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
    if (cast->ability->target >= TARGET_POINT) {
        scene->roles[ROLE_TARGET] = participant_of(NULL);
        return cast->ability->target == TARGET_DIRECTION ||
               movement_check_inside(caster->zone->def, cast->aim.at, error);
    }
    if (cast->target == caster->id) return check_side(caster, caster, cast->ability, error);
    struct actor *target = reach_find(scene->world, caster, cast->target, error);
    if (target && actor_is_onlooker(target))
        return refuse(error, ERROR_FORBIDDEN, "%s does not fight in this battle",
                      actor_name(target));
    if (!target || !check_side(caster, target, cast->ability, error)) return false;
    char id[NUMBER_TEXT_BYTES];
    if (target->dead && !cast->ability->targets_dead)
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("target", format_id(id, cast->target))),
                           "actor %" PRIu64 " is dead", target->id);
    scene->roles[ROLE_TARGET] = participant_of(target);
    return true;
}

const struct tag_def *cast_blocking_tag(const struct world *world, const struct actor *caster,
                                        const struct ability_def *ability) {
    EACH_POINTER (tag, &ability->interrupted_by.tags) {
        if (actor_count_tag(world, caster, tag)) return tag;
    }
    return NULL;
}

bool cast_check_requirement(const struct scene *scene, struct error *error) {
    const struct ability_def *ability = scene->traits.ability;
    const struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    if (ability->interrupted_by.move && caster->motion.is_forced)
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("ability", ability->is.id)),
                           "you cannot cast %s during a dash or a knockback", ability->is.id);
    const struct tag_def *tag = cast_blocking_tag(scene->world, caster, ability);
    if (!tag) return requirement_check(scene, ability->requirement, "ability", &ability->is, error);
    if (tag->visible == VISIBLE_SERVER)
        return refuse(error, ERROR_WRONG_STATE, "you cannot cast %s now", ability->is.id);
    return refuse_with(
        error, ERROR_WRONG_STATE,
        DETAILS(TEXT_DETAIL("ability", ability->is.id), TEXT_DETAIL("tag", tag->is.id)),
        "you cannot cast %s while you have the tag %s", ability->is.id, tag->is.id);
}

bool cast_check_combo(const struct scene *scene, struct error *error) {
    const struct ability_def *ability = scene->traits.ability;
    const struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    if (combo_is_open(caster, ability, actor_now_ms(scene->world, caster))) return true;
    const char *last = ability->combo.after.at[ability->combo.after.count - 1]->is.id;
    return refuse_with(error, ERROR_REQUIREMENT_NOT_MET,
                       DETAILS(TEXT_DETAIL("ability", ability->is.id), TEXT_DETAIL("after", last)),
                       "%s must follow its combo, which ends with %s", ability->is.id, last);
}

bool cast_check_cooldown(const struct scene *scene, struct error *error) {
    const struct cooldown_def *shared = NULL;
    const int64_t left_ms = cooldown_left_ms(scene, &shared);
    const char *id = scene->traits.ability->is.id;
    const struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    return !left_ms ||
           refuse_with(
               error, ERROR_ON_COOLDOWN,
               DETAILS(TEXT_DETAIL("ability", id),
                       NUMBER_DETAIL("ends", actor_now_ms(scene->world, caster) + left_ms),
                       NUMBER_DETAIL("left", left_ms),
                       TEXT_DETAIL(shared ? "shared" : NULL, shared ? shared->is.id : NULL)),
               "%s is ready in %g %s", id, (double)left_ms / 1000, caster->battle ? "turns" : "s");
}

bool cast_check_range(const struct scene *scene, const struct cast *cast, struct error *error) {
    const struct ability_def *ability = cast->ability;
    const struct actor *target = scene->roles[ROLE_TARGET].actor;
    const struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    if (ability->target == TARGET_DIRECTION || target == caster) return true;
    const struct point to = target ? actor_position(scene->world, target) : cast->aim.at;
    return (!ability->range || reach_check(scene->world, caster, to,
                                           ability_number(scene, PARAM_RANGE, ability->range),
                                           "ability", &ability->is, error)) &&
           (ability->through_walls || reach_check_sight(scene->world, caster, to, error));
}

bool cast_check_cost(const struct scene *scene, struct error *error) {
    const struct ability_def *ability = scene->traits.ability;
    return pools_check_costs(scene, &ability->cost, ability_price, ability->is.id, error);
}
