/* One character, monster or bystander. Each part is changed only by the system named beside it. */
#pragma once

#include "base/grid.h"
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

enum place { PLACE_BAG, PLACE_EQUIPPED, PLACE_OVERFLOW, PLACE_STASH, PLACE_KEYS };
extern const char *const place_names[];

/* What an item was rolled with. It never changes. */
struct item_roll {
    char *saved; /* as it was loaded, with any affix that lies dormant; NULL for a new one */
    const struct rarity_def *rarity; /* may be NULL */
    int64_t level;
    uint32_t count;
    struct rolled_affix {
        const struct affix_def *def;
        int64_t tier;
        double value;
    } affixes[];
};

struct item {
    uint64_t id;
    const struct item_def *def;
    struct item_roll *roll; /* the item's own; NULL for a plain one */
    int64_t count;
    actor_id wearer;   /* the unit that has it equipped; else 0 */
    uint32_t position; /* its top left cell, or the slot's index */
    enum place place : 8;
    bool is_bound; /* by being equipped */
};

/* By id. */
struct item_list {
    struct item *at;
    uint32_t count, capacity;
};

struct worn {
    uint64_t item, serial;
    const struct item_def *def; /* NULL in an empty slot */
    const struct item_roll *roll;
};

/* An affix of something worn, a set's bonus, an aspect's tier, a synergy or a relic. */
struct gear_source {
    const struct definition *def;
    const struct grants *grants;
    uint64_t item, serial;
    double amount;
    int64_t copies; /* of a relic; else 0 */
};

/* What a shop has bought, and would sell back. */
struct sale {
    const struct shop_def *shop;
    struct item item;
    int64_t price;
};

/* A caster's numbers as they were, shared by whatever outlives the moment. */
struct capture {
    uint32_t holders;
    double values[];
};

/* The hooks that led to something, newest first. Shared like a capture. */
struct chain {
    uint32_t holders, length;
    const struct hook *hook;
    actor_id holder;
    struct chain *earlier;
};

#define FOREVER INT64_MAX

struct effect {
    uint64_t serial;  /* its id within the actor */
    uint64_t renewed; /* a later serial, if it was applied again and has an override; else 0 */
    const struct effect_def *def;
    actor_id caster;
    struct capture *capture;
    struct chain *chain;
    uint64_t lender; /* the group or volume that it is borne for; 0 if it is the actor's own */
    double amount, absorb;
    int64_t stacks, ends_ms;
    /* Tick k falls at rhythm_ms + k x period_ms, rounded; a period of 0 means no ticks. */
    int64_t rhythm_ms, ticks;
    double period_ms;
    struct alarm alarm;
};

/* A character's place in a party. A zeroed one is none. */
struct seat {
    uint64_t party;
    int64_t order; /* rises with each who joins */
    int64_t lead;  /* above 0 if the lead was handed to it */
};

struct diminished {
    const struct diminishing_def *category;
    int64_t applications, resets_ms;
};

struct cooldown {
    const struct ability_def *ability;
    int64_t spent, recharge_ms; /* the charges that have yet to come back, and the time for each */
    struct alarm alarm;
};

struct shared_cooldown {
    const struct cooldown_def *def;
    struct alarm alarm;
};

/* A hook's inner cooldown, or its schedule. */
struct hook_timer {
    const struct hook *hook;
    struct alarm alarm;
};

struct known_ability {
    const struct ability_def *ability;
    int64_t rank;
};

struct past_cast {
    const struct ability_def *ability;
    int64_t started_ms, executed_ms;
};

/* Where a running graph is. */
struct graph_state {
    uint64_t serial;
    const struct graph_def *graph;
    const struct state_def *state;
};

/* One part of a hit, after one stage. */
struct hit_step {
    const char *stage;
    uint32_t number; /* the steps of one stage share it */
    const struct damage_type_def *type;
    double amount;
};

struct hit_record {
    actor_id source, target;
    const char *ability;
    bool missed, crit;
    ARRAY(struct hit_step) steps;
};

struct threat {
    actor_id of;
    double amount;
};

struct conversation {
    const struct dialogue_def *dialogue; /* NULL for none */
    const struct node_def *node;
    actor_id with;
    uint64_t offered; /* a bit per choice */
};

/* What the characters of one account share. */
struct estate {
    uint64_t account;
    double *variables;
    struct item_list stash;
    int64_t *honors[2]; /* when each unlock, and each achievement, was earned; NULL for none */
    int64_t played_ms;  /* the sum of its characters' */
};

struct learned_skill {
    const struct skill_def *def;
    int64_t rank;
};

/* How far a character has come with one aspect. */
struct mastery {
    const struct item_def *def;
    int64_t tier, xp;
};

struct run_state {
    const struct run_def *def; /* NULL for none */
    uint32_t cleared, seed;
    bool is_ending;
};

struct challenge {
    actor_id from;
    const struct battle_def *battle;
};

struct cast {
    const struct ability_def *ability; /* NULL for none */
    actor_id target;
    struct optional_point aim;
    int64_t started_ms;
};

enum phase { PHASE_IDLE, PHASE_WINDUP, PHASE_CHANNEL, PHASE_RECOVERY };

struct channel {
    int64_t start_ms, ticks;
    double period_ms; /* 0 for no ticks */
};

enum quest_status { QUEST_ACTIVE, QUEST_READY, QUEST_DONE };
extern const char *const quest_status_names[];

struct quest {
    const struct quest_def *def;
    enum quest_status status;
    int64_t *progress;      /* one for each objective */
    int64_t times, done_ms; /* how often it was done, and the wall time of the last */
};

struct motion {
    struct point to;
    double speed;
    int64_t start_ms;
    bool is_forced;       /* a dash or a knockback */
    struct alarm arrival; /* set while it moves */
    struct alarm reindex;
};

struct actor {
    actor_id id;
    const struct actor_def *def;
    uint64_t account;              /* 0 unless it is a player's character */
    char *name;                    /* a character's own; NULL for others */
    const struct spawn_def *spawn; /* NULL for a character or a summon */
    struct zone *home;             /* the zone of that spawn */
    struct estate *estate;         /* a character's */
    const struct faction_def *faction;
    uint64_t last_serial; /* orders its effects and worn items */
    bool is_trial;        /* a copy to try a change on, which tells nobody */

    /* world/presence.c. A character that is away keeps its own clock, which stands still. */
    bool present;
    bool is_formed; /* it has been made or loaded, so what changes now is news */
    uint32_t life;  /* rises when it dies or leaves */
    int64_t paused_ms, paused_wall_ms;
    struct zone *zone;
    uint32_t zone_position; /* its index among the zone's actors */

    /* world/placement.c */
    bool is_departing;  /* it is leaving the world, for another node */
    bool is_in_transit; /* from then until it enters there */
    uint64_t host;      /* the node that has its instance, or is to make one */
    int64_t partings;   /* from its instances. Other nodes learn of one when it next enters there */

    /* world/movement.c */
    struct point pos; /* where its motion started */
    double facing;
    struct motion motion;
    uint32_t course; /* rises when it starts, stops or jumps */
    struct grid_spot spot;
    ARRAY(struct point) route;  /* the legs after this one, last first */
    struct optional_point push; /* the direction in which it keeps going */
    int64_t searches_from_ms;   /* after a search that failed */

    /* world/move_commands.c */
    double z, allowance;
    int64_t reported_ms;
    bool knows_height; /* false from being put somewhere until its next report */

    /* world/sites.c */
    ARRAY(const struct site_def *) sites;
    struct alarm crossing;
    bool has_jumped;

    /* world/stealth.c */
    bool is_hidden;

    /* monsters/ */
    ARRAY(struct threat) threats;
    ARRAY(actor_id) hunters; /* those whose threats it is among */
    bool is_asleep, is_returning, is_scaled, has_fought, is_elite;
    int64_t awake_until_ms;
    int64_t gives_up_ms; /* set while it finds no way to its target */
    uint32_t elite_affixes;
    struct point roused_at; /* where a player last woke those around it */

    /* stats/ */
    double *values;             /* indexed like content.values */
    uint64_t *stale;            /* a bit per rank */
    struct alarm *regeneration; /* per pool */
    double *surplus;            /* per pool: what it holds only with its groups' effects */
    int64_t *allocated;         /* per stat */
    int64_t xp, attribute_points;
    unsigned reviews; /* enum review */
    struct alarm review;
    ARRAY(const struct tag_def *) tags; /* as last noticed */

    /* combat/ */
    ARRAY(struct effect) effects;        /* oldest first */
    ARRAY(struct diminished) diminished; /* in the content's order */
    bool dead;                           /* also while it is downed */
    bool downed;
    actor_id downed_by;
    struct alarm respawn; /* or the end of being downed */
    ARRAY(actor_id) attackers;
    struct hit_record *last_hits; /* a character's: dealt, then taken */

    /* abilities/ */
    ARRAY(struct known_ability) learned, passives;
    ARRAY(struct cooldown) cooldowns;
    ARRAY(struct shared_cooldown) shared_cooldowns;
    enum phase phase;
    struct alarm phase_end, channel_tick, auto_attack;
    struct channel channel;
    struct cast cast, queued, attacking;
    ARRAY(struct past_cast) past_casts; /* oldest first */

    /* space/ */
    uint32_t projectiles;
    ARRAY(uint64_t) volumes;
    actor_id master; /* a summon's */
    bool serves_player;
    uint64_t master_party; /* the group id of its master's party, or 0; party/ keeps it true */
    ARRAY(actor_id) summons;
    struct alarm dismissal; /* also the end of a character's lingering */

    /* party/ */
    struct party *party;
    struct seat seat; /* it keeps this, and its invitations, in transit */
    ARRAY(actor_id) invitations, blocked;
    int64_t chat_due_ms; /* when all that it has said is paid for, in wall time */
    int64_t muted_ms;    /* until, in wall time */

    /* items/ */
    struct item_list items;
    ARRAY(struct gear_source) gear_sources;
    struct worn *equipment; /* per slot */
    int64_t *wallet;        /* per currency */

    /* economy/ */
    ARRAY(struct sale) sales; /* oldest first */
    struct trade *trade;
    actor_id trade_asked;
    ARRAY(actor_id) trade_askers;
    uint32_t drops;

    /* quests/ */
    ARRAY(struct quest) quests;
    struct alarm quest_review;
    struct conversation conversation;

    /* progression/ */
    ARRAY(struct learned_skill) skills; /* in the content's order */
    int64_t level_skill_points, counted_level, given_skill_points;
    ARRAY(struct mastery) masteries;
    struct run_state run;
    int64_t played_ms, entered_ms; /* up to when it last entered; and when that was */

    /* roster/ */
    struct actor *leader; /* a unit's */
    ARRAY(struct actor *) units;
    bool is_active, is_of_run;
    struct alarm formation;

    /* battle/ */
    struct battle *battle;
    struct combatant *combatant;   /* NULL for a player who only commands */
    struct memento *before_battle; /* a character's or a unit's */
    unsigned side;
    bool is_unattended, is_leaving;
    ARRAY(struct challenge) challenges;

    /* logic/ */
    ARRAY(struct fiber *) fibers;
    ARRAY(struct graph_state) states;
    ARRAY(struct hook_timer) hook_timers;
    uint32_t moments;  /* a bit for each that something of it may be listening for */
    double *variables; /* NULL until one is set */
};

static inline bool actor_is_character(const struct actor *actor) {
    return actor->account != 0;
}

/* A character, or one of its roster. */
static inline bool actor_is_played(const struct actor *actor) {
    return actor_is_character(actor) || actor->leader;
}

/* Whose bag, wallet, quests and saved variables it uses: a unit's leader's, or else its own. */
static inline struct actor *actor_keeper(const struct actor *actor) {
    return actor->leader ? actor->leader : (struct actor *)actor;
}

/* In a battle, but not one of its fighters. Nothing can be aimed at it. */
static inline bool actor_is_onlooker(const struct actor *actor) {
    return actor->battle && !actor->combatant;
}

static inline int64_t actor_level(const struct actor *actor) {
    return (int64_t)actor->values[VALUE_LEVEL];
}

static inline const char *actor_name(const struct actor *actor) {
    return actor->name ? actor->name : definition_label(&actor->def->is);
}
