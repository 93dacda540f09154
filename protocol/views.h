/* Keeps each client's copy of the world current.
 *
 * Each actor that somebody sees has a log of what was touched lately, and each batch of touches has
 * a stamp. A viewer remembers the stamp that it was last told, so what it is owed is the end of
 * each log. Viewers that are owed the same touches share one encoding of them.
 *
 * A viewer is told with each reply, and in each tick's round of all viewers. The game may go on in
 * the middle of a round, so its end drops from the logs only what was there at its start. */
#pragma once

#include "base/error.h"
#include "game/space/things.h"
#include "protocol/frame.h"

enum { FOLLOWED_MAX = 256 };

struct subject {
    actor_id id;
    actor_id leader; /* a unit's: whose viewer sees it as an owner does */
    struct viewer *owner;
    uint32_t number;
    ARRAY(uint32_t) watchers; /* the numbers of their own subjects */
    struct changes log;
    ARRAY(uint64_t) stamps; /* one for each entry of the log */
    uint64_t public_stamp;  /* of the last touch that a watcher may see, or 0 */
    struct buffer encoded;  /* for watchers: the stamps `encoded_from` to `encoded_stamp` */
    uint64_t encoded_from, encoded_stamp;
    uint64_t mark; /* scratch, for working out what a viewer watches */
};

struct event_span {
    uint32_t offset, length; /* the first counts all text so far, and wraps round */
};

struct seen_thing {
    uint64_t id;
    uint32_t version;
    enum thing_kind kind;
};

struct viewer {
    struct outlet *outlet;
    struct subject *self;
    uint32_t position; /* among the views' viewers */
    bool owed_everything;
    bool is_touched, is_stirred; /* since it was told: its own actor, and one that it watches */
    uint64_t told;
    ARRAY(actor_id) gone;
    ARRAY(struct event_span) events;
    /* When `watching` was last worked out. A NULL zone forces it. */
    const struct zone *looked_zone;
    uint64_t looked_upsets, looked_hidings;
    double looked_distance;   /* on the zone's odometer */
    double leeway;            /* how near anyone was to the edge of its sight, at least */
    ARRAY(uint32_t) watching; /* numbers, in order of id; never its own */
    ARRAY(actor_id) followed;
    ARRAY(actor_id) mates; /* its party, as of when it last looked */
    /* The same, for `things`, which are by id. */
    ARRAY(struct seen_thing) things;
    const struct zone *things_zone;
    uint64_t things_layout;
    int64_t things_ms;
};

struct candidate {
    actor_id id;
    double distance;
    bool is_character;
};

/* Set `world`, and zero the rest. */
struct views {
    struct world *world;
    struct id_map subjects;
    /* Who sees whom is much of a crowd's memory, and numbers take half the room of pointers. */
    ARRAY(struct subject *) numbered;
    ARRAY(struct viewer *) owners; /* of each of those, or NULL */
    ARRAY(uint32_t) spare_numbers;
    ARRAY(struct viewer *) viewers;
    ARRAY(struct subject *) touched;
    const struct world *old_world; /* while viewers are told of a reload */
    uint64_t stamp, mark;
    struct buffer event_text;
    uint32_t event_start; /* the offset of its first byte */
    struct {
        bool is_on;
        uint32_t next; /* the viewers before this one have had their turn */
        /* As it started. */
        uint64_t stamp, layout;
        size_t event_bytes;
    } round;
    /* Scratch. */
    struct changes patch_changes;
    ARRAY(struct candidate) candidates;
    struct grid_spots spots;
    ARRAY(struct seen_thing) things;
    ARRAY(struct subject *) arrivals;
    ARRAY(uint32_t) kept;
    struct buffer state, events, frame, sides[2];
};

void views_free(struct views *views);

/* Takes in the world's reports. Call it after each step, before anything is sent. */
void views_collect(struct views *views);
/* Starts a round, in place of any that is on, unless nobody can be owed anything. */
void views_start_round(struct views *views);
/* Sends the round's next viewers what they are owed. The last one ends it. */
void views_continue_round(struct views *views, uint32_t viewers);
/* A whole round at once, which leaves the logs empty. */
void views_tick(struct views *views);

/* The actor is present and has no viewer. The first thing sent is the whole state. */
struct viewer *viewer_open(struct views *views, actor_id actor, struct outlet *outlet);
/* Close it before its actor leaves. */
void viewer_close(struct views *views, struct viewer *viewer);
/* Sends what it is owed, with `reply` if that is not empty. */
void viewer_flush(struct views *views, struct viewer *viewer, struct span reply);

bool viewer_follow(struct views *views, struct viewer *viewer, actor_id actor, struct error *error);
void viewer_unfollow(struct viewer *viewer, actor_id actor);
