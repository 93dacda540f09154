#include "game/abilities/auto_attack.h"

#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/world/stealth.h"

/* While it is out of range, or cannot be paid for. */
enum { RETRY_MS = 100 };

static bool has_target(struct world *world, struct actor *actor, const struct cast *cast,
                       struct error *error) {
    struct scene scene = ability_scene(world, actor, cast->ability);
    const struct actor *target = actor_find(world, cast->target);
    if (target && target->is_hidden && actor_perceives(world, actor, target))
        return refuse(error, ERROR_WRONG_STATE, "an auto-attack cannot follow a hidden target");
    return cast_check_known(world, actor, cast->ability, error) &&
           cast_check_target(&scene, cast, error);
}

/* True if a cast started. */
static bool attempt(struct world *world, struct actor *actor) {
    const struct cast cast = actor->attacking;
    struct error error;
    alarm_clear(world, &actor->auto_attack);
    /* Starting would stop the actor, who could then never walk away. */
    const bool yields = cast.ability->interrupted_by.move && actor->motion.arrival.set;
    const bool started =
        actor->phase == PHASE_IDLE && !yields && casting_start(world, actor, cast, &error);
    if (!actor->attacking.ability) return started;
    if (!has_target(world, actor, &actor->attacking, &error)) auto_attack_stop(world, actor);
    else if (actor->phase == PHASE_IDLE && !cooldown_find(actor, cast.ability))
        alarm_set(world, actor, &actor->auto_attack, world->now_ms + RETRY_MS, ALARM_AUTO_ATTACK,
                  0);
    return started;
}

bool auto_attack_begin(struct world *world, struct actor *actor, const struct cast *cast,
                       bool *waits, struct error *error) {
    if (!has_target(world, actor, cast, error)) return false;
    actor->attacking = *cast;
    touch(world, actor, CHANGE_ATTACKING, VISIBLE_PUBLIC);
    *waits = !attempt(world, actor);
    return true;
}

void auto_attack_stop(struct world *world, struct actor *actor) {
    if (!actor->attacking.ability) return;
    actor->attacking = (struct cast){0};
    alarm_clear(world, &actor->auto_attack);
    touch(world, actor, CHANGE_ATTACKING, VISIBLE_PUBLIC);
}

void auto_attack_resume(struct world *world, struct actor *actor) {
    if (actor->attacking.ability && actor->phase == PHASE_IDLE)
        alarm_set(world, actor, &actor->auto_attack, world->now_ms, ALARM_AUTO_ATTACK, 0);
}

void auto_attack_on_alarm(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    attempt(world, actor);
}
