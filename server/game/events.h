/* Things that happened and are not state. */
#pragma once

#include "game/actor.h"

enum event_kind {
    EVENT_DAMAGE,
    EVENT_MISS,
    EVENT_HEAL,
    EVENT_DOWNED,
    EVENT_DEATH,
    EVENT_RESPAWN,
    EVENT_CUE,
    EVENT_LEVEL_UP,
    EVENT_CAST_FAILED,
    EVENT_INTERRUPTED,
    EVENT_QUEST_DONE,
    EVENT_OVERFLOW,
    EVENT_TRADE_CLOSED,
    EVENT_CHAT,
    EVENT_PORTAL_REFUSED,
    EVENT_DUPLICATE,
    EVENT_UNLOCKED,
    EVENT_ACHIEVED,
    EVENT_RUN_ENDED,
    EVENT_TURN,
    EVENT_WALKED,
    EVENT_COUNTERED,
    EVENT_TIMED_OUT,
    EVENT_BATTLE_ENDED,
    EVENT_RELOADED,
    EVENT_NOTICE,
    EVENT_REDIRECT,
    EVENT_KIND_COUNT
};

/* Its kind's fields say which members count. Texts last until the world's reports are cleared. */
struct event {
    enum event_kind kind;
    enum visibility visible; /* told to those who see this much of the source or the target */
    actor_id source, target;
    actor_id only; /* if set, nobody else is told */
    const char *channel;
    double amount, excess, absorbed;
    bool crit;
    const char *name, *ability, *effect, *message;
    const char *parts; /* JSON */
    struct optional_point pos;
};

struct event_spec {
    const char *name, *doc;
    const struct field *fields;
};
extern const struct event_spec event_specs[EVENT_KIND_COUNT];

void report_event(struct world *world, struct event event);
