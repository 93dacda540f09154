#include "game/combat/death.h"

#include "base/number.h"
#include "game/actions/actions.h"
#include "game/combat/casting.h"
#include "game/combat/effects.h"
#include "game/quests/quests.h"
#include "game/scene.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

void death_note_attacker(const struct world *world, struct actor *victim, actor_id attacker) {
    const struct actor *player = actor_find(world, attacker);
    if (!player || player == victim || !actor_is_character(player)) return;
    EACH (known, &victim->attackers) {
        if (*known == attacker) return;
    }
    if (victim->attackers.count == ATTACKERS_MAX) array_remove(&victim->attackers, 0);
    array_push(&victim->attackers, attacker);
}

static void credit(struct world *world, struct actor *player, struct actor *victim) {
    struct scene scene = scene_of(world, victim);
    scene.roles[ROLE_SOURCE] = participant_of(player);
    if (victim->def->xp)
        levels_add_xp(world, player, number_to_count(formula_value(victim->def->xp, &scene)));
    quests_note_kill(world, player, victim->def);
    struct act act = {.scene = scene_of(world, player), .origin = &victim->def->is};
    act.scene.roles[ROLE_TARGET] = participant_of(victim);
    actions_run(&act, &victim->def->rewards);
}

static void credit_attackers(struct world *world, struct actor *victim) {
    /* Taken over, because a reward may revive the victim and hurt it anew. */
    __typeof__(victim->attackers) attackers = victim->attackers;
    memset(&victim->attackers, 0, sizeof victim->attackers);
    EACH (id, &attackers) {
        struct actor *player = actor_find(world, *id);
        if (player) credit(world, player, victim);
    }
    array_free(&attackers);
}

void actor_die(struct world *world, struct actor *victim, actor_id killer) {
    victim->dead = true;
    touch(world, victim, CHANGE_DEAD, VISIBLE_PUBLIC);
    report_event(world,
                 (struct event){.kind = EVENT_DEATH, .source = killer, .target = victim->id});
    casting_cancel(world, victim);
    actions_cancel_waiting(world, victim);
    movement_stop(world, victim);
    values_pass_on(world, victim, VALUE_FACTS);
    effects_remove(world, victim, (struct effect_filter){.ended_by_death = true}, INT64_MAX);
    const int64_t delay_ms =
        victim->spawn ? victim->spawn->respawn_ms : world->content->game.respawn_ms;
    if (delay_ms)
        alarm_set(world, victim, &victim->respawn, actor_now_ms(world, victim) + delay_ms,
                  ALARM_RESPAWN, 0);
    credit_attackers(world, victim);
}

void actor_revive(struct world *world, struct actor *actor) {
    actor->dead = false;
    alarm_clear(world, &actor->respawn);
    touch(world, actor, CHANGE_DEAD, VISIBLE_PUBLIC);
    report_event(world, (struct event){.kind = EVENT_RESPAWN, .target = actor->id});
    pools_refill(world, actor);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
}

void death_on_respawn(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    if (actor->spawn) {
        actor_spawn(world, actor->home, actor->spawn);
        actor_destroy(world, actor);
        return;
    }
    const struct start_def *start = &world->content->game.start;
    movement_teleport(world, actor, start->zone, start->pos.at);
    actor_revive(world, actor);
}
