/* Keeps each client's copy of the world current.
 *
 * Each actor that somebody sees has a log of what was touched in this tick, and each batch of
 * touches has a stamp. A viewer remembers the stamp that it was last told, so what it is owed is
 * the end of each log. That holds for a reply in mid-tick as for the tick itself, after which the
 * logs are emptied. Viewers that are owed the same touches share one encoding of them. */
#pragma once

#include "base/error.h"
#include "game/space/things.h"
#include "protocol/frame.h"

enum { FOLLOWED_MAX = 256 };

struct subject {
    actor_id id;
    actor_id leader; /* a unit's: whose viewer sees it as an owner does */
    struct viewer *owner;
    ARRAY(struct viewer *) watchers;
    struct changes log;
    ARRAY(uint64_t) stamps; /* one for each entry of the log */
    uint64_t public_stamp;  /* of the last touch that a watcher may see in this tick, or 0 */
    struct buffer encoded;  /* for watchers: the log from `encoded_from`, as of `encoded_stamp` */
    uint64_t encoded_stamp;
    uint32_t encoded_from;
    uint64_t mark; /* scratch, for working out what a viewer watches */
};

struct event_span {
    uint32_t offset, length;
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
    uint64_t told;
    bool owed_everything;
    ARRAY(struct subject *) watching; /* by id; never itself */
    ARRAY(struct subject *) stirring; /* those of them that have a public_stamp */
    ARRAY(actor_id) gone;
    ARRAY(struct event_span) events;
    ARRAY(actor_id) followed;
    ARRAY(actor_id) mates; /* its party, as of when it last looked */
    /* When `watching` was last worked out. A NULL zone forces it. */
    const struct zone *looked_zone;
    uint64_t looked_layout, looked_hidings;
    int64_t looked_ms;
    /* The same, for `things`, which are by id. */
    ARRAY(struct seen_thing) things;
    const struct zone *things_zone;
    uint64_t things_layout;
    int64_t things_ms;
};

struct candidate {
    const struct actor *actor;
    double distance;
};

/* Set `world`, and zero the rest. */
struct views {
    struct world *world;
    struct id_map subjects;
    ARRAY(struct viewer *) viewers;
    ARRAY(struct subject *) touched;
    const struct world *old_world; /* while viewers are told of a reload */
    uint64_t stamp, ticked_layout, mark;
    struct buffer event_text;
    /* Scratch. */
    struct changes patch_changes;
    ARRAY(struct candidate) candidates;
    struct grid_spots spots;
    ARRAY(struct seen_thing) things;
    ARRAY(struct subject *) arrivals, kept;
    struct buffer state, events, frame, sides[2];
};

void views_free(struct views *views);

/* Takes in the world's reports. Call it after each step, before anything is sent. */
void views_collect(struct views *views);
/* Sends every viewer what it is owed, and empties the logs. */
void views_tick(struct views *views);

/* The actor is present and has no viewer. The first thing sent is the whole state. */
struct viewer *viewer_open(struct views *views, actor_id actor, struct outlet *outlet);
/* Close it before its actor leaves. */
void viewer_close(struct views *views, struct viewer *viewer);
/* Sends what it is owed, with `reply` if that is not empty. */
void viewer_flush(struct views *views, struct viewer *viewer, struct span reply);

bool viewer_follow(struct views *views, struct viewer *viewer, actor_id actor, struct error *error);
void viewer_unfollow(struct viewer *viewer, actor_id actor);
