/* The game as a pure function. It takes commands and the time, draws from one seeded generator, and
 * reports what changed. It has no socket, file, clock, thread or global. */
#pragma once

#include "base/id_map.h"
#include "game/changes.h"
#include "game/events.h"

/* A step is one command or one timer. These bound what content can make a step do. */
enum { STEP_WORK_MAX = 100000, STEP_DEPTH_MAX = 16, STEP_IDS_MAX = 2 * STEP_WORK_MAX };

struct zone {
    ARRAY(struct actor *) actors; /* those present, in no useful order */
    uint32_t moving;
    uint64_t layout; /* rises when an actor comes, goes, starts or stops */
};

/* Ids from `next` up to but not including `end`, which the store has set aside. */
struct id_block {
    uint64_t next, end;
};

struct world {
    const struct content *content;
    int64_t now_ms;
    int64_t wall_offset_ms; /* wall time is now_ms plus this */
    struct random random;
    struct timers timers;
    struct id_block ids, spare_ids;
    struct id_map actors; /* also the characters that are away */
    struct zone *zones;   /* indexed like content.zones */
    uint64_t last_timeline;
    int64_t work_left;
    uint32_t depth;
    uint32_t limits_reported;                 /* a bit per enum world_limit */
    ARRAY(struct contribution) contributions; /* scratch for stats/ */

    /* The reports: read them after each step, then call world_clear_reports. */
    struct changes changes;
    ARRAY(struct event) events;
    struct arena event_texts;
    struct formula_faults faults; /* its messages are warnings for the log */
};

/* What to load content with. */
extern const struct vocabulary game_vocabulary;

/* `content` outlives the world. Game time starts at 0, and the zones' spawns appear. */
struct world *world_create(const struct content *content, uint64_t seed, struct id_block ids,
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

static inline int64_t actor_now_ms(const struct world *world, const struct actor *actor) {
    return actor->present ? world->now_ms : actor->paused_ms;
}

static inline struct zone *zone_of(const struct world *world, const struct actor *actor) {
    return &world->zones[actor->zone->is.index];
}

void world_begin_step(struct world *world);

enum world_limit { LIMIT_WORK, LIMIT_EFFECTS, LIMIT_TIMELINES };
/* Warns, once for each limit, that content ran into it. */
void world_report_limit(struct world *world, enum world_limit limit, const char *culprit);

/* Equal for equal states. An actor's hash takes its times from its own clock, so a save and a load
 * leave it as it was. */
uint64_t world_hash(const struct world *world);
uint64_t actor_hash(const struct world *world, const struct actor *actor);
