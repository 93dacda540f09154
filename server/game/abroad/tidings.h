/* What the worlds of several nodes tell each other. Going out, a tiding is one of the world's
 * reports; coming in, it is an input. Those of one sender come in order, unless it dies. */
#pragma once

#include "game/combat/groups.h"

/* What every node knows of a character that is in the world. */
struct profile {
    actor_id id;
    const char *name, *zone; /* the second is a zone's id */
    int64_t level;
    uint64_t host; /* as an actor's */
    struct seat seat;
    bool is_in_transit;
};

/* `before` counts only for a schedule. */
struct variable_reading {
    const struct variable_def *def;
    double before, value;
};

enum tiding_kind {
    /* These three are the node's own findings. Once it has been told of the others, it is told that
     * it has come itself. */
    TIDING_NODE_CAME,
    TIDING_NODE_WENT,
    TIDING_VARIABLES, /* `readings` are what the store has, with this node's unsaved changes */

    TIDING_PROFILE,
    TIDING_GONE,     /* `from` has left the world */
    TIDING_EFFECT,   /* `bearing` */
    TIDING_SCHEDULE, /* `hook` has fired, and made the changes in `readings` */

    /* The rest are for the character `to`, from the character `from`. */
    TIDING_WHISPER,
    TIDING_PARTY_CHAT,
    TIDING_INVITE,
    TIDING_ACCEPT,
    TIDING_SEAT, /* the host's answer to that */
    TIDING_KICK,
    TIDING_PROMOTE,
    TIDING_KIND_COUNT
};

/* Its texts and readings last until the world's reports are cleared. */
struct tiding {
    enum tiding_kind kind;
    uint64_t node; /* going out, whom it is for, or 0 for all the others; coming in, its sender */
    actor_id to, from;
    int64_t hops;
    const char *name, *text; /* of a speaker, and what it said */
    struct seat seat;
    struct profile profile;
    struct bearing bearing;
    const struct hook *hook;
    LIST(struct variable_reading) readings;
};

/* Copies its texts. Does nothing in a world that knows of no other node. */
void tidings_send(struct world *world, struct tiding tiding);
/* One step. */
void tidings_hear(struct world *world, const struct tiding *tiding);
/* For the character `to`, wherever it is. It waits for one that is in transit, and is dropped if
 * that is nowhere. */
void tidings_deliver(struct world *world, struct tiding tiding);
