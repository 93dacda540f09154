#include "game/alarms.h"

#include <assert.h>

#include "game/abilities/auto_attack.h"
#include "game/abilities/casting.h"
#include "game/abilities/cooldowns.h"
#include "game/abroad/directory.h"
#include "game/battle/turns.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"
#include "game/economy/ground.h"
#include "game/logic/hooks.h"
#include "game/monsters/encounters.h"
#include "game/party/party.h"
#include "game/quests/quests.h"
#include "game/roster/formation.h"
#include "game/roster/roster.h"
#include "game/space/projectiles.h"
#include "game/space/summons.h"
#include "game/space/volumes.h"
#include "game/stats/pools.h"
#include "game/stats/reviews.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/presence.h"
#include "game/world/sites.h"

/* A task's kind also carries its generation. */
enum { KIND_BITS = 8 };

static void (*const actor_handlers[ALARM_FLIGHT])(struct world *world, struct actor *actor,
                                                  uint64_t key) = {
    [ALARM_ARRIVAL] = movement_on_arrival,
    [ALARM_REGENERATION] = pools_on_regeneration,
    [ALARM_EFFECT] = effects_on_alarm,
    [ALARM_COOLDOWN] = cooldowns_on_end,
    [ALARM_PHASE] = casting_on_phase_end,
    [ALARM_RESPAWN] = death_on_respawn,
    [ALARM_QUEST_REVIEW] = quests_on_review,
    [ALARM_FIBER] = fibers_on_alarm,
    [ALARM_REINDEX] = movement_on_reindex,
    [ALARM_SHARED_COOLDOWN] = cooldowns_on_shared_end,
    [ALARM_CHANNEL_TICK] = casting_on_channel_tick,
    [ALARM_AUTO_ATTACK] = auto_attack_on_alarm,
    [ALARM_HOOK] = hooks_on_timer,
    [ALARM_REVIEW] = reviews_on_alarm,
    [ALARM_DISMISSAL] = summons_on_dismissal,
    [ALARM_CROSSING] = sites_on_crossing,
    [ALARM_LINGERING] = character_on_lingering_over,
    [ALARM_FORMATION] = formation_on_alarm,
};

static void (*const world_handlers[ALARM_KIND_COUNT])(struct world *world, uint64_t key) = {
    [ALARM_FLIGHT] = projectiles_on_flight,
    [ALARM_IMPACT] = projectiles_on_impact,
    [ALARM_VOLUME] = volumes_on_alarm,
    [ALARM_ZONE_REVIEW] = volumes_on_zone_review,
    [ALARM_GAME_SCHEDULE] = hooks_on_game_schedule,
    [ALARM_DROP] = ground_on_end,
    [ALARM_INSTANCE] = instances_on_empty,
    [ALARM_ENCOUNTER] = encounters_on_review,
    [ALARM_BATTLE] = turns_on_alarm,
    [ALARM_RELEASE] = roster_on_release,
    [ALARM_OVERDUE] = directory_on_overdue,
    [ALARM_NO_NEWS] = party_on_no_news,
};

/* In a battle these are fired by battle/clock.c, and not by the queue. */
static bool is_on_own_clock(enum alarm_kind kind) {
    return kind == ALARM_REGENERATION || kind == ALARM_EFFECT || kind == ALARM_COOLDOWN ||
           kind == ALARM_SHARED_COOLDOWN || kind == ALARM_HOOK || kind == ALARM_RESPAWN;
}

void alarm_set(struct world *world, const struct actor *actor, struct alarm *alarm, int64_t at_ms,
               enum alarm_kind kind, uint64_t key) {
    assert(!actor || !actor->is_trial);
    timers_cancel(&world->timers, alarm->timer);
    *alarm = (struct alarm){.set = true, .at_ms = at_ms};
    if (actor && (!actor->present || (actor->battle && is_on_own_clock(kind)))) return;
    uint32_t generation = at_ms <= world->now_ms ? world->generation + 1 : 0;
    if (generation > GENERATION_MAX) {
        generation = 0;
        alarm->at_ms = world->now_ms + 1;
    }
    alarm->timer =
        timers_add(&world->timers, alarm->at_ms,
                   (struct timer_task){kind | generation << KIND_BITS, actor ? actor->id : 0, key});
}

void alarm_clear(struct world *world, struct alarm *alarm) {
    timers_cancel(&world->timers, alarm->timer);
    *alarm = (struct alarm){0};
}

void alarm_fire(struct world *world, struct timer_task task) {
    const enum alarm_kind kind = task.kind % (1U << KIND_BITS);
    world->generation = task.kind >> KIND_BITS;
    if (kind >= ALARM_FLIGHT) {
        world_handlers[kind](world, task.key);
        return;
    }
    struct actor *actor = actor_find(world, task.owner);
    assert(actor); /* an actor that leaves takes its timers with it */
    actor_handlers[kind](world, actor, task.key);
}
