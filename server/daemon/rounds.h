/* Gives a tick's round of patches a slice of each turn of the loop, so that requests are read and
 * answered in between. A round that falls due during another waits for its end. So under overload
 * patches are fewer and hold more, while replies stay prompt. */
#pragma once

#include "net/hub.h"

/* Set `hub`, and zero the rest. */
struct rounds {
    uv_idle_t turn; /* first, so that it is its rounds */
    struct hub *hub;
    bool is_owed;
    int64_t began_ms;
    uint64_t paused_ns;
};

/* Every TICK_MS, after hub_tick. */
void rounds_tick(struct rounds *rounds);
