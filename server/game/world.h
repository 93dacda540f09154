/* The game as a pure function. It takes commands and the time, draws from one seeded generator, and
 * reports what changed. It has no socket, file, clock, thread or global. */
#pragma once

#include "base/id_map.h"
#include "content/terrain/route.h"
#include "game/changes.h"
#include "game/events.h"
#include "game/world/odometer.h"

/* A step is one command or one timer. These bound what content can make a step do. */
enum { STEP_WORK_MAX = 100000, STEP_DEPTH_MAX = 16, STEP_IDS_MAX = 2 * STEP_WORK_MAX };
/* Steps that each make the next one due at once. The one after this many waits a millisecond. */
enum { GENERATION_MAX = 256 };
/* Projectiles look ahead this far, and volumes look around this often. */
enum { SWEEP_MS = 50 };

struct encounter {
    bool is_on;
    int64_t attended_ms; /* when one of its players was last there */
    ARRAY(actor_id) players;
    struct alarm review;
};

/* A character that an instance has admitted, and its `partings` at the time. */
struct guest {
    actor_id id;
    int64_t partings;
};

struct zone {
    const struct zone_def *def;
    uint32_t index;               /* among the world's */
    ARRAY(struct actor *) actors; /* those present, in no useful order */
    struct grid actor_grid;
    double widest_body;
    uint32_t moving;
    uint64_t layout; /* rises when an actor comes, goes, starts or stops */
    uint64_t upsets; /* the same, but not for what the odometer accounts for */
    struct odometer odometer;
    double *variables;
    ARRAY(struct actor *) players;
    uint32_t hidden, rousable; /* how many are; how many sleep or have yet to scale */
    struct doors doors;
    struct encounter *encounters;
    struct battle *battle; /* that is being fought in this copy */

    /* Where nodes share a world: see world/placement.h. */
    bool is_elsewhere;
    ARRAY(uint64_t) hosts;

    /* An instance's. One that is closed is kept, to be opened again. */
    bool is_instance, is_closed;
    ARRAY(struct guest) admitted;
    struct alarm closing;

    uint32_t things;
    struct grid thing_grid;
    uint32_t flying;
    uint64_t things_layout; /* rises when a thing comes, goes or changes */
    ARRAY(struct volume *) volumes;
    struct alarm review;
    int64_t reviewed_ms;
};

/* Where several nodes share a game: when, and on which, a group last gained or lost an effect. */
struct effect_stamp {
    const struct effect_def *def;
    int64_t wall_ms;
    uint64_t node;
};

/* The world, a faction or a party, as the bearer of effects that it lends to its members. */
struct group {
    uint64_t id;
    ARRAY(struct effect) effects;
    ARRAY(struct effect_stamp) stamps;
};

/* The projectiles that were launched at one millisecond of SWEEP_MS share one timer. */
struct flight {
    ARRAY(struct projectile *) projectiles;
    struct alarm alarm;
};

/* A saved variable that was set. Of `actor` and `zone`, its scope says which counts. */
struct variable_write {
    const struct variable_def *def;
    uint64_t account;
    actor_id actor;
    const struct zone_def *zone;
    double value;
    double added; /* if not 0, the store is to add this to whatever it has */
};

struct honor_write {
    uint64_t account;
    const struct honor_def *def;
    int64_t wall_ms;
};

/* What content tells the studio's backend. Its texts last until the reports are cleared. */
struct bulletin {
    actor_id character;        /* 0 if it is about none */
    const char *name, *values; /* the second is a JSON object */
};

/* Why holdings change: an op's name or a kind's, and perhaps a definition's id. Both outlive the
 * step. */
struct ledger_cause {
    const char *name, *by;
};

/* A change to how much of something is held. `character` is 0 in a stash, and `item` for a
 * currency. */
struct ledger_entry {
    uint64_t account, character, item;
    const char *def;
    int64_t change, wall_ms;
    struct ledger_cause cause;
};

/* What is left of an offer's stock. */
struct shelf {
    int64_t sold, since_ms;
};

/* Ids from `next` up to but not including `end`, which the store has set aside. */
struct id_block {
    uint64_t next, end;
};

/* What one of several nodes knows of the others: see abroad/. */
struct abroad {
    ARRAY(uint64_t) peers;
    bool knows_peers;
    struct id_map foreigners, names; /* the second is by the hash of each name */
    ARRAY(int64_t) echoed_ms;        /* by the index of a schedule's hook */
    const struct tiding *echo;       /* of the schedule that is being echoed */
};

struct world {
    const struct content *content;
    int64_t now_ms;
    int64_t wall_offset_ms; /* wall time is now_ms plus this */
    struct random random;
    struct timers timers;
    struct id_block ids, spare_ids;
    struct id_map actors;       /* also the characters that are away */
    ARRAY(struct zone *) zones; /* indexed like content.zones, and then the instances */
    struct id_map estates, things, parties;
    struct group everyone, *factions;
    struct flight flights[SWEEP_MS];
    double *variables;
    struct shelf *shelves;
    int64_t last_revision;
    uint64_t last_fiber;
    /* Over all zones, so that a quiet one costs a tick nothing: a number that rises with any
     * `layout` or `things_layout`, and the sum of `moving`, `flying` and `hidden`. */
    uint64_t layout;
    uint32_t restless;
    uint64_t hidings;        /* rises when an actor hides or shows itself */
    uint64_t shared_changes; /* rises with what no one actor holds: a group's effect, say */
    ARRAY(struct zone *) spare_fields; /* the zones that battles have left */
    uint32_t battles, battle_fields;
    bool is_closing;
    uint64_t node;   /* which of several it is; 0 if it is the whole world */
    bool has_strays; /* a player may be in a zone that is elsewhere */
    struct abroad abroad;

    /* The step in hand. */
    int64_t work_left;
    uint32_t depth, generation;
    struct chain *chain; /* of the list that is running */
    ARRAY(struct firing) firings;
    struct ledger_cause cause;
    struct id_map warned; /* by the hash of each text */
                          /* Scratch. */
    ARRAY(struct contribution) contributions;
    struct scoped_values *scoped;
    struct grid_spots nearby;
    struct route route;
    struct hit_record hit;

    /* The reports: read them after each step, then call world_clear_reports. */
    struct changes changes;
    ARRAY(struct event) events;
    ARRAY(struct variable_write) variable_writes;
    ARRAY(struct ledger_entry) ledger;
    ARRAY(struct honor_write) honor_writes;
    ARRAY(struct bulletin) bulletins;
    ARRAY(struct tiding) tidings;
    struct arena event_texts;
    struct formula_faults faults; /* its messages are warnings for the log */
};

/* What to load content with. */
extern const struct vocabulary game_vocabulary;

/* `content` outlives the world. Game time starts at 0, and the zones' spawns appear. */
struct world *world_create(const struct content *content, uint64_t seed, struct id_block ids,
                           int64_t wall_ms);
/* The same, with no spawns and none of the game's schedules. */
struct world *world_create_empty(const struct content *content, uint64_t seed, struct id_block ids,
                                 int64_t wall_ms);
void world_destroy(struct world *world);

/* Fires what is due up to `to_ms`, in order. After `steps` of them it stops short and returns
 * false; so it does when it is short of ids. However the time is cut up, the result is the same. */
bool world_advance(struct world *world, int64_t to_ms, uint32_t steps);
void world_clear_reports(struct world *world);

static inline int64_t world_wall_ms(const struct world *world) {
    return world->now_ms + world->wall_offset_ms;
}
/* A wall clock that has gone back is ignored. */
void world_set_wall(struct world *world, int64_t wall_ms);

uint64_t world_new_id(struct world *world);
uint64_t world_ids_left(const struct world *world);
/* No step may run until `spare_ids` has been filled. */
static inline bool world_is_short_of_ids(const struct world *world) {
    return world_ids_left(world) < STEP_IDS_MAX;
}

/* NULL unless that actor is present. Do not keep the pointer past this step. */
static inline struct actor *actor_find(const struct world *world, actor_id id) {
    struct actor *actor = id_map_get(&world->actors, id);
    return actor && actor->present ? actor : NULL;
}

/* Also finds a character that is loaded but away. */
static inline struct actor *actor_find_loaded(const struct world *world, actor_id id) {
    return id_map_get(&world->actors, id);
}

/* On its own clock, which stands still while it is away, and moves by turns in a battle. */
static inline int64_t actor_now_ms(const struct world *world, const struct actor *actor) {
    return actor->present && !actor->battle ? world->now_ms : actor->paused_ms;
}

/* For an instanced zone, this is the empty one in which characters that are away wait. */
static inline struct zone *world_zone(const struct world *world, const struct zone_def *def) {
    return world->zones.at[def->is.index];
}

/* Makes it if need be. It lasts until it is dropped, after the account's characters. */
struct estate *world_estate(struct world *world, uint64_t account);
void world_drop_estate(struct world *world, uint64_t account);

void world_begin_step(struct world *world);
/* Fires the hooks that the step has set off. */
void world_end_step(struct world *world);

enum world_limit {
    LIMIT_EFFECTS,
    LIMIT_FIBERS,
    LIMIT_THINGS,
    LIMIT_SUMMONS,
    LIMIT_ELSEWHERE,
    LIMIT_INSTANCES
};
/* Warns, once for each limit and culprit, that content ran into it. */
void world_report_limit(struct world *world, enum world_limit limit, const char *culprit);
/* Warns, once for each text, up to a limit. */
void world_warn(struct world *world, const char *text);

/* Equal for equal states. An actor's hash takes its times from its own clock, so a save and a load
 * leave it as it was. */
uint64_t world_hash(const struct world *world);
uint64_t actor_hash(const struct world *world, const struct actor *actor);
