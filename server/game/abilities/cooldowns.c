#include "game/abilities/cooldowns.h"

#include "base/number.h"
#include "game/abilities/auto_attack.h"
#include "game/abilities/known.h"

struct cooldown *cooldown_find(const struct actor *actor, const struct ability_def *ability) {
    EACH (cooldown, &actor->cooldowns) {
        if (cooldown->ability == ability) return cooldown;
    }
    return NULL;
}

struct shared_cooldown *shared_cooldown_find(const struct actor *actor,
                                             const struct cooldown_def *def) {
    EACH (cooldown, &actor->shared_cooldowns) {
        if (cooldown->def == def) return cooldown;
    }
    return NULL;
}

static int64_t left_of(const struct scene *scene, const struct alarm *alarm) {
    return whole_max(0, alarm->at_ms - actor_now_ms(scene->world, scene->roles[ROLE_HOLDER].actor));
}

static int64_t most_charges(const struct scene *scene) {
    const struct formula *charges = scene->traits.ability->charges;
    if (!charges) return 1;
    return (int64_t)number_clamp(number_floor(ability_number(scene, PARAM_CHARGES, charges)), 1,
                                 CHARGES_MAX);
}

int64_t cooldown_charges_left(const struct scene *scene) {
    const struct cooldown *cooldown =
        cooldown_find(scene->roles[ROLE_HOLDER].actor, scene->traits.ability);
    const int64_t most = most_charges(scene);
    /* One that is due at this very moment counts, whether or not its timer has fired. */
    return cooldown ? whole_max(0, most - cooldown->spent) + (left_of(scene, &cooldown->alarm) == 0)
                    : most;
}

int64_t cooldown_left_ms(const struct scene *scene, const struct cooldown_def **shared) {
    const struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    const struct ability_def *ability = scene->traits.ability;
    int64_t left_ms =
        cooldown_charges_left(scene) ? 0 : left_of(scene, &cooldown_find(actor, ability)->alarm);
    *shared = NULL;
    EACH_POINTER (def, &ability->shares) {
        const struct shared_cooldown *cooldown = shared_cooldown_find(actor, def);
        if (!cooldown || left_of(scene, &cooldown->alarm) <= left_ms) continue;
        left_ms = left_of(scene, &cooldown->alarm);
        *shared = def;
    }
    return left_ms;
}

static void touch_cooldown(struct world *world, const struct actor *actor,
                           const struct ability_def *ability) {
    touch_key(world, actor, CHANGE_COOLDOWN, VISIBLE_OWNER, ability->is.index);
    if (ability->charges) touch_key(world, actor, CHANGE_CHARGES, VISIBLE_OWNER, ability->is.index);
}

void cooldown_set(struct world *world, struct actor *actor, struct cooldown cooldown,
                  int64_t left_ms) {
    const struct ability_def *ability = cooldown.ability;
    array_reserve_one(&actor->cooldowns);
    if (!cooldown_find(actor, ability))
        array_push(&actor->cooldowns, (struct cooldown){.ability = ability});
    struct cooldown *kept = cooldown_find(actor, ability);
    kept->spent = cooldown.spent;
    kept->recharge_ms = cooldown.recharge_ms;
    alarm_set(world, actor, &kept->alarm, actor_now_ms(world, actor) + left_ms, ALARM_COOLDOWN,
              ability->is.index);
    touch_cooldown(world, actor, ability);
}

void shared_cooldown_set(struct world *world, struct actor *actor, const struct cooldown_def *def,
                         int64_t left_ms) {
    if (!shared_cooldown_find(actor, def))
        array_push(&actor->shared_cooldowns, (struct shared_cooldown){.def = def});
    alarm_set(world, actor, &shared_cooldown_find(actor, def)->alarm,
              actor_now_ms(world, actor) + left_ms, ALARM_SHARED_COOLDOWN, def->is.index);
    touch_key(world, actor, CHANGE_SHARED_COOLDOWN, VISIBLE_OWNER, def->is.index);
}

void cooldowns_spend(const struct scene *scene) {
    struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    const struct ability_def *ability = scene->traits.ability;
    const int64_t recharge_ms = ability_ms(scene, PARAM_COOLDOWN, ability->cooldown);
    struct cooldown *running = cooldown_find(actor, ability);
    if (running && !left_of(scene, &running->alarm)) {
        cooldowns_on_end(scene->world, actor, ability->is.index);
        running = cooldown_find(actor, ability);
    }
    if (running && recharge_ms) {
        running->spent++;
        running->recharge_ms = recharge_ms;
        touch_cooldown(scene->world, actor, ability);
    } else if (recharge_ms) {
        cooldown_set(scene->world, actor, (struct cooldown){ability, 1, recharge_ms}, recharge_ms);
    }
    EACH_POINTER (def, &ability->shares) {
        const int64_t duration_ms = number_seconds_to_ms(formula_value(def->duration, scene));
        if (duration_ms) shared_cooldown_set(scene->world, actor, def, duration_ms);
    }
}

void cooldowns_on_end(struct world *world, struct actor *actor, uint64_t key) {
    const struct ability_def *ability = world->content->abilities.at[key];
    struct cooldown *cooldown = cooldown_find(actor, ability);
    /* A wall clock may have run on for several charges. */
    const int64_t over_ms = whole_max(0, actor_now_ms(world, actor) - cooldown->alarm.at_ms);
    alarm_clear(world, &cooldown->alarm);
    if (cooldown->spent > 1) { /* it may hold fewer by now */
        const struct scene scene = ability_scene(world, actor, ability);
        cooldown->spent = whole_min(cooldown->spent, most_charges(&scene));
    }
    cooldown->spent -= 1 + over_ms / cooldown->recharge_ms;
    if (cooldown->spent > 0)
        cooldown_set(world, actor, *cooldown,
                     cooldown->recharge_ms - over_ms % cooldown->recharge_ms);
    else array_remove(&actor->cooldowns, cooldown - actor->cooldowns.at);
    touch_cooldown(world, actor, ability);
    if (actor->attacking.ability == ability) auto_attack_resume(world, actor);
}

void cooldowns_on_shared_end(struct world *world, struct actor *actor, uint64_t key) {
    array_remove(&actor->shared_cooldowns,
                 shared_cooldown_find(actor, world->content->cooldowns.at[key]) -
                     actor->shared_cooldowns.at);
    touch_key(world, actor, CHANGE_SHARED_COOLDOWN, VISIBLE_OWNER, key);
}

void cooldowns_refund(const struct scene *scene) {
    struct world *world = scene->world;
    struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    const struct ability_def *ability = scene->traits.ability;
    struct cooldown *cooldown = cooldown_find(actor, ability);
    if (cooldown && --cooldown->spent == 0) {
        alarm_clear(world, &cooldown->alarm);
        array_remove(&actor->cooldowns, cooldown - actor->cooldowns.at);
    }
    if (cooldown) touch_cooldown(world, actor, ability);
    EACH_POINTER (def, &ability->shares) {
        if (shared_cooldown_find(actor, def)) shared_cooldown_set(world, actor, def, 0);
    }
}

void cooldowns_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    EACH (cooldown, &actor->cooldowns) {
        const struct ability_def *ability = cooldown->ability;
        alarm_shift(world, actor, &cooldown->alarm,
                    retiming_shift_ms(retiming, ability->wall_clock), ALARM_COOLDOWN,
                    ability->is.index);
    }
    EACH (cooldown, &actor->shared_cooldowns)
        alarm_shift(world, actor, &cooldown->alarm,
                    retiming_shift_ms(retiming, cooldown->def->wall_clock), ALARM_SHARED_COOLDOWN,
                    cooldown->def->is.index);
}
