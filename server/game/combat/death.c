#include "game/combat/death.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/battle/turns.h"
#include "game/combat/effects.h"
#include "game/economy/loot.h"
#include "game/economy/trade.h"
#include "game/monsters/encounters.h"
#include "game/monsters/threat.h"
#include "game/party/party.h"
#include "game/quests/dialogue.h"
#include "game/quests/quests.h"
#include "game/roster/formation.h"
#include "game/scene.h"
#include "game/space/summons.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/reviews.h"
#include "game/stats/values.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

void death_note_attacker(const struct world *world, struct actor *victim, actor_id attacker) {
    const struct actor *player = actor_find(world, attacker);
    if (player && player->master) player = actor_find(world, player->master);
    if (!player || player == victim || !actor_is_character(player)) return;
    EACH (known, &victim->attackers) {
        if (*known == player->id) return;
    }
    if (victim->attackers.count == ATTACKERS_MAX) array_remove(&victim->attackers, 0);
    array_push(&victim->attackers, player->id);
}

static void add_parties(const struct world *world, struct actor *victim) {
    for (uint32_t i = 0, count = victim->attackers.count; i < count; i++) {
        const struct actor *player = actor_find(world, victim->attackers.at[i]);
        for (uint32_t at = 0; player && player->party && at < player->party->members.count; at++) {
            const struct actor *mate = player->party->members.at[at];
            if (number_compare(fmin(actor_distance(world, mate, victim), (double)WHOLE_MAX),
                               world->content->game.party.range) <= 0)
                death_note_attacker(world, victim, mate->id);
        }
    }
}

static void credit(struct world *world, struct actor *player, struct actor *victim) {
    struct scene scene = scene_of(world, victim);
    scene.roles[ROLE_SOURCE] = participant_of(player);
    if (victim->def->xp) {
        struct scene sharing = scene_of(world, player);
        sharing.roles[ROLE_TARGET] = participant_of(victim);
        sharing.amount = formula_value(victim->def->xp, &scene);
        EACH (id, &victim->attackers) sharing.sharers += actor_find(world, *id) != NULL;
        levels_share_xp(
            world, player,
            number_to_count(formula_or(world->content->game.party.xp, &sharing, sharing.amount)));
    }
    quests_note(world, player, &(struct objective_def){.kill = victim->def}, 1);
    struct act act = {.scene = scene_of(world, player), .origin = &victim->def->is};
    act.scene.roles[ROLE_TARGET] = participant_of(victim);
    moments_defer(&act, &victim->def->rewards);
}

static void credit_attackers(struct world *world, struct actor *victim) {
    EACH (id, &victim->attackers) {
        struct actor *player = actor_find(world, *id);
        if (player) credit(world, player, victim);
    }
    array_free(&victim->attackers);
}

void death_credit(struct world *world, struct actor *victim, actor_id killer) {
    loot_drop_for_kill(world, victim, killer);
    credit_attackers(world, victim);
}

static void raise_about(struct world *world, struct actor *holder, enum moment moment,
                        const struct actor *victim, const struct happening *blow) {
    if (holder)
        moment_raise(
            world, holder,
            &(struct happening){moment, blow->source, victim->id, blow->amount, blow->occasion});
}

static void collapse(struct world *world, struct actor *victim) {
    victim->dead = true;
    trade_withdraw(world, victim, "died");
    dialogue_end(world, victim);
    threat_forget(world, victim);
    if (victim->battle) turns_stir(world, victim->battle);
    casting_cancel(world, victim);
    fibers_cancel(world, victim);
    movement_stop(world, victim);
    zone_stir(world, victim->zone);
    if (victim->volumes.count) victim->reviews |= REVIEW_AURAS;
    values_pass_on(world, victim, VALUE_FACTS);
}

static void set_downed(struct world *world, struct actor *actor, bool downed) {
    if (downed != actor->downed) touch(world, actor, CHANGE_DOWNED, VISIBLE_PUBLIC);
    actor->downed = downed;
    alarm_clear(world, &actor->respawn);
}

void actor_fall(struct world *world, struct actor *victim, const struct happening *blow) {
    struct scene scene = scene_of(world, victim);
    scene.occasion = blow->occasion;
    const int64_t downed_ms = number_seconds_to_ms(formula_or(victim->def->downed, &scene, 0));
    if (!downed_ms) {
        actor_die(world, victim, blow);
        return;
    }
    set_downed(world, victim, true);
    victim->downed_by = blow->source;
    alarm_set(world, victim, &victim->respawn, actor_now_ms(world, victim) + downed_ms,
              ALARM_RESPAWN, 0);
    report_event(
        world, (struct event){.kind = EVENT_DOWNED, .source = blow->source, .target = victim->id});
    raise_about(world, victim, MOMENT_DOWNED, victim, blow);
    collapse(world, victim);
    values_settle(world, victim);
}

void actor_die(struct world *world, struct actor *victim, const struct happening *blow) {
    set_downed(world, victim, false);
    touch(world, victim, CHANGE_DEAD, VISIBLE_PUBLIC);
    report_event(world,
                 (struct event){.kind = EVENT_DEATH, .source = blow->source, .target = victim->id});
    if (blow->source != victim->id)
        raise_about(world, actor_find(world, blow->source), MOMENT_KILL, victim, blow);
    raise_about(world, victim, MOMENT_DEATH, victim, blow);
    collapse(world, victim);
    summons_dismiss(world, victim, NULL);
    effects_remove(world, victim, (struct effect_filter){.ended_by_death = true}, INT64_MAX);
    if (victim->battle) return; /* its end settles who gets up, and who is credited */
    int64_t delay_ms = victim->spawn ? victim->spawn->respawn_ms : world->content->game.respawn_ms;
    if (victim->master && !victim->leader) delay_ms = SUMMON_CORPSE_MS;
    if (encounters_note_death(world, victim)) delay_ms = 0;
    if (delay_ms)
        alarm_set(world, victim, &victim->respawn, actor_now_ms(world, victim) + delay_ms,
                  ALARM_RESPAWN, 0);
    add_parties(world, victim);
    death_credit(world, victim, blow->source);
}

/* Any other vital pool that is empty is filled, or the actor would fall again at once. */
static void restore_vitals(struct world *world, struct actor *actor, double health) {
    EACH_POINTER (pool, &world->content->pools) {
        if (pool == world->content->vital_pool)
            pool_add(world, actor, pool, fmax(health, pow(10, -(double)pool->decimals)));
        else if (pool->vital && pool_held(world, actor, pool) <= 0)
            pool_add(world, actor, pool, INFINITY);
    }
}

void actor_revive(struct world *world, struct actor *actor, double health) {
    if (!actor->downed) touch(world, actor, CHANGE_DEAD, VISIBLE_PUBLIC);
    actor->dead = false;
    set_downed(world, actor, false);
    report_event(world, (struct event){.kind = EVENT_RESPAWN, .target = actor->id});
    if (health < 0) pools_refill(world, actor);
    else restore_vitals(world, actor, health);
    zone_stir(world, actor->zone);
    if (actor->battle) turns_stir(world, actor->battle);
    reviews_note_life(world, actor);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
}

void death_on_respawn(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    if (actor->downed) {
        actor_die(world, actor, &(struct happening){.source = actor->downed_by});
        return;
    }
    if (actor->leader) {
        movement_teleport(world, actor, actor->leader->zone, formation_place(world, actor));
        actor_revive(world, actor, REVIVE_AS_NEW);
        return;
    }
    if (actor->master) {
        summons_on_dismissal(world, actor, 0);
        return;
    }
    if (actor->spawn) {
        if (!actor->home->is_closed) actor_spawn(world, actor->home, actor->spawn);
        actor_destroy(world, actor);
        return;
    }
    instances_send_back(world, actor);
    actor_revive(world, actor, REVIVE_AS_NEW);
}
