#include "game/battle/ending.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/battle/clock.h"
#include "game/battle/memento.h"
#include "game/battle/turns.h"
#include "game/battle/undo.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"
#include "game/logic/behavior.h"
#include "game/logic/hooks.h"
#include "game/progression/runs.h"
#include "game/roster/roster.h"
#include "game/scene.h"
#include "game/space/summons.h"
#include "game/space/volumes.h"
#include "game/stats/levels.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

static const char *const outcome_names[] = {"won", "lost", "draw", "fled", "void"};

/* Takes it out of the battle, and leaves it where it stands. */
static void discharge(struct world *world, struct actor *actor) {
    struct battle *battle = actor->battle;
    undo_forget(world, battle);
    casting_cancel(world, actor);
    volumes_end(world, actor, NULL);
    if (actor->combatant) {
        array_remove_value(&battle->combatants, actor->combatant);
        free(actor->combatant);
        actor->combatant = NULL;
        sources_changed(world, actor, &battle->def->grants);
    }
    memento_free(actor->before_battle);
    actor->before_battle = NULL;
    clock_resume(world, actor);
    effects_recall(world, actor, battle->group.id, NULL);
    battle_touch(world, battle);
}

static void recover(struct world *world, struct actor *actor, enum outcome outcome) {
    const struct formula *health = actor->battle->def->revive;
    if (outcome == OUTCOME_VOID) memento_restore(world, actor, actor->before_battle);
    const struct scene scene = scene_of(world, actor);
    if (actor->dead)
        actor_revive(world, actor, health ? fmax(0, formula_value(health, &scene)) : REVIVE_AS_NEW);
    discharge(world, actor);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
    behavior_wake(world, actor);
}

static void send_home(struct world *world, struct actor *player, enum outcome outcome) {
    struct memento home = *player->before_battle;
    memset(&player->before_battle->sites, 0, sizeof home.sites);
    for (uint32_t i = 0; i < player->units.count; i++) {
        if (player->units.at[i]->battle) recover(world, player->units.at[i], outcome);
    }
    recover(world, player, outcome);
    movement_face(world, player, home.facing);
    instances_return(world, player, home.zone, home.pos);
    /* It never left its regions, or one that starts a battle would start the next at once. */
    for (uint32_t i = 0; player->zone->def == home.zone && i < home.sites.count; i++)
        array_push(&player->sites, home.sites.at[i]);
    array_free(&home.sites);
    roster_enter(world, player);
    if (player->is_unattended) character_linger(world, player, true);
}

static void run_for(struct world *world, struct actor *player, const struct battle_def *def,
                    const struct script *script) {
    struct act act = {.scene = scene_of(world, player), .origin = &def->is};
    actions_run(&act, script);
}

static void give_xp(struct world *world, struct actor *player, const struct battle_def *def) {
    const struct scene scene = scene_of(world, player);
    if (def->xp) levels_share_xp(world, player, number_to_count(formula_value(def->xp, &scene)));
}

static void conclude(struct world *world, const struct battle_def *def, struct battle_player player,
                     enum outcome outcome) {
    if (outcome == OUTCOME_WON) {
        give_xp(world, player.actor, def);
        run_for(world, player.actor, def, &def->rewards);
        if (player.is_for_run) run_clear_stage(world, player.actor);
    } else if (outcome == OUTCOME_LOST) {
        run_for(world, player.actor, def, &def->on_lose);
        if (player.is_for_run) run_end(world, player.actor, false);
    }
}

static void raise_end(struct world *world, struct actor *actor, enum outcome outcome) {
    if (outcome != OUTCOME_VOID)
        moment_raise(world, actor,
                     &(struct happening){MOMENT_BATTLE_END, .amount = outcome == OUTCOME_WON});
}

static void announce(struct world *world, struct actor *player, enum outcome outcome) {
    report_event(world, (struct event){.kind = EVENT_BATTLE_ENDED,
                                       .only = player->id,
                                       .target = player->id,
                                       .name = player->battle->def->is.id,
                                       .message = outcome_names[outcome]});
    touch(world, player, CHANGE_BATTLE, VISIBLE_OWNER);
    touch(world, player, CHANGE_DURABLE, VISIBLE_SERVER);
}

/* The winners are home by now, so what the fallen drop goes to their bags. */
static void credit_kills(struct world *world, const struct battle *battle,
                         const enum outcome outcomes[2]) {
    for (uint32_t i = 0; i < battle->combatants.count; i++) {
        struct actor *victim = battle->combatants.at[i]->actor;
        if (!victim->dead || !victim->spawn || outcomes[!victim->side] != OUTCOME_WON) continue;
        victim->attackers.count = 0;
        EACH (player, &battle->players) {
            if (player->actor->side != victim->side)
                death_note_attacker(world, victim, player->actor->id);
        }
        death_credit(world, victim, 0);
    }
}

void battle_free(struct world *world, struct battle *battle) {
    battle->players.count = 0;
    undo_forget(world, battle);
    EACH_POINTER (combatant, &battle->combatants) free(combatant);
    array_free(&battle->combatants);
    array_free(&battle->players);
    array_free(&battle->stack);
    group_free(&battle->group);
    battle->zone->battle = NULL;
    free(battle);
}

void battle_end(struct world *world, struct battle *battle, enum outcome first_side,
                enum outcome second_side) {
    const enum outcome outcomes[] = {first_side, second_side};
    const struct battle_def *def = battle->def;
    uint32_t mark = world->firings.count;
    battle->is_over = true;
    battle->is_waiting = false;
    EACH_POINTER (combatant, &battle->combatants)
        raise_end(world, combatant->actor, outcomes[combatant->actor->side]);
    moments_flush(world, mark);
    EACH (player, &battle->players) {
        announce(world, player->actor, outcomes[player->actor->side]);
        send_home(world, player->actor, outcomes[player->actor->side]);
    }
    mark = world->firings.count;
    credit_kills(world, battle, outcomes);
    moments_flush(world, mark);
    while (battle->combatants.count) {
        struct actor *actor = battle->combatants.at[battle->combatants.count - 1]->actor;
        discharge(world, actor);
        if (actor->master) summons_on_dismissal(world, actor, 0);
        else actor_destroy(world, actor);
    }
    __typeof__(battle->players) players = battle->players;
    memset(&battle->players, 0, sizeof battle->players);
    alarm_clear(world, &battle->alarm);
    array_push(&world->spare_fields, battle->zone);
    world->battles--;
    battle_free(world, battle);
    EACH (player, &players) conclude(world, def, *player, outcomes[player->side]);
    array_free(&players);
}

void battle_end_won_by(struct world *world, struct battle *battle, unsigned side) {
    if (side == NO_SIDE) battle_end(world, battle, OUTCOME_DRAW, OUTCOME_DRAW);
    else
        battle_end(world, battle, side ? OUTCOME_LOST : OUTCOME_WON,
                   side ? OUTCOME_WON : OUTCOME_LOST);
}

void battle_quit(struct world *world, struct actor *player, enum outcome outcome) {
    struct battle *battle = player->battle;
    uint32_t on_its_side = 0;
    EACH (other, &battle->players) on_its_side += other->side == player->side;
    if (on_its_side == 1) {
        const enum outcome theirs = outcome == OUTCOME_VOID ? OUTCOME_VOID : OUTCOME_WON;
        battle_end(world, battle, player->side ? theirs : outcome, player->side ? outcome : theirs);
        return;
    }
    const struct battle_player leaver = *battle_player(battle, player->id);
    const uint32_t mark = world->firings.count;
    EACH_POINTER (combatant, &battle->combatants) {
        if (combatant->player == player->id) raise_end(world, combatant->actor, outcome);
    }
    moments_flush(world, mark);
    announce(world, player, outcome);
    array_remove(&battle->players, battle_player(battle, player->id) - battle->players.at);
    send_home(world, player, outcome);
    turns_stir(world, battle);
    conclude(world, battle->def, leaver, outcome);
}

void battle_desert(struct world *world, struct actor *player) {
    const struct battle_def *def = player->battle->def;
    battle_quit(world, player,
                def->duel || def->desertion == DESERTION_LOSES ? OUTCOME_LOST : OUTCOME_VOID);
}

void battle_withdraw(struct world *world, struct actor *actor) {
    struct battle *battle = actor->battle;
    if (actor_is_character(actor)) {
        world_begin_step(world); /* a rival's rewards get a budget of their own */
        battle_desert(world, actor);
        world_end_step(world);
        return;
    }
    discharge(world, actor);
    turns_stir(world, battle);
}

void battles_call_off(struct world *world) {
    for (uint32_t i = 0; world->battles && i < world->zones.count; i++) {
        struct battle *battle = world->zones.at[i]->battle;
        if (!battle) continue;
        /* Or coming home could start another, which they would then desert. */
        EACH (player, &battle->players) player->actor->is_leaving = true;
        world_begin_step(world);
        battle_end(world, battle, OUTCOME_VOID, OUTCOME_VOID);
        world_end_step(world);
    }
}
