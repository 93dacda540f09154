#include "game/alarms.h"

#include <assert.h>

#include "game/actions/actions.h"
#include "game/combat/casting.h"
#include "game/combat/cooldowns.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"
#include "game/quests/quests.h"
#include "game/stats/pools.h"
#include "game/world/movement.h"

static void (*const handlers[ALARM_KIND_COUNT])(struct world *world, struct actor *actor,
                                                uint64_t key) = {
    [ALARM_ARRIVAL] = movement_on_arrival,   [ALARM_REGENERATION] = pools_on_regeneration,
    [ALARM_EFFECT] = effects_on_alarm,       [ALARM_COOLDOWN] = cooldowns_on_end,
    [ALARM_PHASE] = casting_on_phase_end,    [ALARM_RESPAWN] = death_on_respawn,
    [ALARM_QUEST_REVIEW] = quests_on_review, [ALARM_TIMELINE] = actions_on_wait_over,
};

void alarm_set(struct world *world, const struct actor *actor, struct alarm *alarm, int64_t at_ms,
               enum alarm_kind kind, uint64_t key) {
    assert(!actor->is_trial);
    timers_cancel(&world->timers, alarm->timer);
    *alarm = (struct alarm){.set = true, .at_ms = at_ms};
    if (actor->present)
        alarm->timer = timers_add(&world->timers, at_ms, (struct timer_task){kind, actor->id, key});
}

void alarm_clear(struct world *world, struct alarm *alarm) {
    timers_cancel(&world->timers, alarm->timer);
    *alarm = (struct alarm){0};
}

void alarm_fire(struct world *world, struct timer_task task) {
    struct actor *actor = actor_find(world, task.owner);
    assert(actor); /* an actor that leaves takes its timers with it */
    handlers[task.kind](world, actor, task.key);
}
