/* One character, monster or bystander. Each part is changed only by the system named beside it. */
#pragma once

#include "base/timers.h"
#include "content/content.h"

/* Unique in the world and never reused, so an id is a handle that actor_find checks. 0 is nobody.
 */
typedef uint64_t actor_id;

/* A time at which something is due. It is in the timer queue only while its actor is present. */
struct alarm {
    bool set;
    int64_t at_ms;
    struct timer_id timer;
};

enum place { PLACE_BAG, PLACE_EQUIPPED, PLACE_OVERFLOW };
extern const char *const place_names[];

struct item {
    uint64_t id;
    const struct item_def *def;
    int64_t count;
    enum place place;
    uint32_t position; /* the cell in the bag, or the slot's index */
};

struct worn {
    uint64_t item, serial;
    const struct item_def *def; /* NULL in an empty slot */
};

/* A caster's numbers as they were, shared by whatever outlives the moment. */
struct capture {
    uint32_t holders;
    double values[];
};

#define FOREVER INT64_MAX

struct effect {
    uint64_t serial;  /* its id within the actor */
    uint64_t renewed; /* a later serial, if it was applied again and has an override; else 0 */
    const struct effect_def *def;
    actor_id caster;
    struct capture *capture;
    int64_t stacks, ends_ms;
    /* Tick k falls at rhythm_ms + k x period_ms, rounded; a period of 0 means no ticks. */
    int64_t rhythm_ms, ticks;
    double period_ms;
    struct alarm alarm;
};

struct diminished {
    const struct diminishing_def *category;
    int64_t applications, resets_ms;
};

struct cooldown {
    const struct ability_def *ability;
    struct alarm alarm;
};

struct cast {
    const struct ability_def *ability; /* NULL for none */
    actor_id target;
    struct optional_point aim;
};

enum phase { PHASE_IDLE, PHASE_WINDUP, PHASE_RECOVERY };

enum quest_status { QUEST_ACTIVE, QUEST_READY, QUEST_DONE };
extern const char *const quest_status_names[];

struct quest {
    const struct quest_def *def;
    enum quest_status status;
    int64_t *progress; /* one for each objective */
};

struct motion {
    struct point to;
    double speed;
    int64_t start_ms;
    struct alarm arrival; /* set while it moves */
};

struct actor {
    actor_id id;
    const struct actor_def *def;
    uint64_t account;              /* 0 unless it is a player's character */
    char *name;                    /* a character's own; NULL for others */
    const struct spawn_def *spawn; /* NULL for a character */
    const struct zone_def *home;   /* the zone of that spawn */
    uint64_t last_serial;          /* orders its effects and worn items */
    bool is_trial;                 /* a copy to try a change on, which tells nobody */

    /* world/presence.c. A character that is away keeps its own clock, which stands still. */
    bool present;
    int64_t paused_ms, paused_wall_ms;
    const struct zone_def *zone;
    uint32_t zone_position; /* its index among the zone's actors */

    /* world/movement.c */
    struct point pos; /* where its motion started */
    double facing;
    struct motion motion;

    /* stats/ */
    double *values;             /* indexed like content.values */
    uint64_t *stale;            /* a bit per rank */
    struct alarm *regeneration; /* per pool */
    int64_t *allocated;         /* per stat */
    int64_t xp, attribute_points;

    /* combat/ */
    ARRAY(struct effect) effects;        /* oldest first */
    ARRAY(struct diminished) diminished; /* in the content's order */
    ARRAY(struct cooldown) cooldowns;
    enum phase phase;
    struct alarm phase_end;
    struct cast cast, queued;
    bool dead;
    struct alarm respawn;
    ARRAY(actor_id) attackers;

    /* items/ */
    ARRAY(struct item) items; /* by id */
    struct worn *equipment;   /* per slot */
    int64_t *wallet;          /* per currency */

    /* quests/ */
    ARRAY(struct quest) quests;
    struct alarm quest_review;

    /* actions/ */
    ARRAY(struct timeline *) timelines;
};

static inline bool actor_is_character(const struct actor *actor) {
    return actor->account != 0;
}

static inline int64_t actor_level(const struct actor *actor) {
    return (int64_t)actor->values[VALUE_LEVEL];
}

static inline const char *actor_name(const struct actor *actor) {
    return actor->name ? actor->name : definition_label(&actor->def->is);
}
