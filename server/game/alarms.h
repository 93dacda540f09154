/* Everything timed is one entry in the world's timer queue. */
#pragma once

#include "game/world.h"

enum alarm_kind {
    ALARM_ARRIVAL,
    ALARM_REGENERATION,
    ALARM_EFFECT,
    ALARM_COOLDOWN,
    ALARM_PHASE,
    ALARM_RESPAWN,
    ALARM_QUEST_REVIEW,
    ALARM_FIBER,
    ALARM_REINDEX,
    ALARM_SHARED_COOLDOWN,
    ALARM_CHANNEL_TICK,
    ALARM_AUTO_ATTACK,
    ALARM_HOOK,
    ALARM_REVIEW,
    ALARM_DISMISSAL,
    ALARM_CROSSING,
    ALARM_LINGERING,
    ALARM_FORMATION,
    /* These are no actor's. */
    ALARM_FLIGHT,
    ALARM_IMPACT,
    ALARM_VOLUME,
    ALARM_ZONE_REVIEW,
    ALARM_GAME_SCHEDULE,
    ALARM_DROP,
    ALARM_INSTANCE,
    ALARM_ENCOUNTER,
    ALARM_BATTLE,
    ALARM_RELEASE,
    ALARM_OVERDUE,
    ALARM_NO_NEWS,
    ALARM_KIND_COUNT
};

/* Replaces what the alarm was set to. Its handler gets `key`, and clears or sets the alarm. `actor`
 * is NULL for a kind that has none. */
void alarm_set(struct world *world, const struct actor *actor, struct alarm *alarm, int64_t at_ms,
               enum alarm_kind kind, uint64_t key);
void alarm_clear(struct world *world, struct alarm *alarm);
void alarm_fire(struct world *world, struct timer_task task);

/* How an actor's times move when it comes or goes. What runs by the wall clock also loses the time
 * that it was away. */
struct retiming {
    int64_t shift_ms, away_ms;
};

static inline int64_t retiming_shift_ms(struct retiming retiming, bool wall_clock) {
    return retiming.shift_ms - (wall_clock ? retiming.away_ms : 0);
}

/* Does nothing to an alarm that is not set. */
static inline void alarm_shift(struct world *world, const struct actor *actor, struct alarm *alarm,
                               int64_t shift_ms, enum alarm_kind kind, uint64_t key) {
    if (alarm->set) alarm_set(world, actor, alarm, alarm->at_ms + shift_ms, kind, key);
}
