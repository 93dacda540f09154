/* A random player. It knows no game by name: it draws on whatever the content defines, and aims
 * well enough that both successes and refusals are common. */
#pragma once

#include "tools/scenario/stage.h"

enum move_kind {
    MOVE_REQUEST, /* `text` is a command or a query */
    MOVE_ACTIONS, /* `text` is an operator's actions, on a player who may be away */
    MOVE_WAIT,
    MOVE_TICK,
    MOVE_REPLY, /* one viewer is flushed in mid-tick */
    MOVE_COMMIT,
    MOVE_FOLLOW,
    MOVE_UNFOLLOW,
    MOVE_LEAVE,
    MOVE_DISCONNECT,
    MOVE_ENTER,
    MOVE_RESTART,
};

enum { MOVE_TEXT_BYTES = 512 };

/* A plain value, so that one move can be made on two stages. */
struct move {
    enum move_kind kind;
    uint32_t player; /* an index among the stage's players */
    const char *op;  /* of a request */
    char text[MOVE_TEXT_BYTES];
    int64_t wait_ms;
    actor_id followed;
};

/* The stage has a player. */
struct move move_choose(const struct stage *stage, struct random *random);
