#include "game/combat/damage.h"

#include "base/number.h"
#include "game/combat/death.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

static double stage(const struct scene *scene, const struct formula *formula, enum role holder,
                    double amount) {
    if (!formula) return amount;
    struct scene staged = *scene;
    staged.roles[ROLE_HOLDER] = scene->roles[holder];
    staged.amount = amount;
    return fmax(0, formula_value(formula, &staged));
}

double damage_as_dealt(const struct scene *scene, const struct damage_type_def *type,
                       double amount) {
    return stage(scene, type->dealt, ROLE_SOURCE, fmax(0, amount));
}

static struct event event_of(const struct act *act, enum event_kind kind,
                             const struct definition *about, double amount) {
    return (struct event){.kind = kind,
                          .source = act->scene.roles[ROLE_SOURCE].id,
                          .target = act->subject->id,
                          .name = about->id,
                          .amount = amount,
                          .ability = act->ability,
                          .effect = act->effect};
}

void damage_drain(const struct act *act, const struct pool_def *pool, double amount) {
    struct world *world = act->scene.world;
    struct actor *target = act->subject;
    const actor_id source = act->scene.roles[ROLE_SOURCE].id;
    if (pool_add(world, target, pool, -amount) == 0) return;
    if (pool->vital) death_note_attacker(world, target, source);
    if (pools_vital_is_empty(world, target)) actor_die(world, target, source);
    else values_settle(world, target);
}

void damage_deal(const struct act *act, const struct damage_type_def *type, double amount) {
    struct scene scene = act->scene;
    scene.roles[ROLE_TARGET] = participant_of(act->subject);
    const double landed = number_round(
        stage(&scene, type->taken, ROLE_TARGET, damage_as_dealt(&scene, type, amount)));
    struct event event = event_of(act, EVENT_DAMAGE, &type->is, landed);
    event.visible = type->pool->visible;
    report_event(scene.world, event);
    if (landed > 0) death_note_attacker(scene.world, act->subject, scene.roles[ROLE_SOURCE].id);
    damage_drain(act, type->pool, landed);
}

void damage_heal(const struct act *act, const struct pool_def *pool, double amount) {
    struct world *world = act->scene.world;
    struct event event =
        event_of(act, EVENT_HEAL, &pool->is, pool_add(world, act->subject, pool, amount));
    event.visible = pool->visible;
    report_event(world, event);
    values_settle(world, act->subject);
}
