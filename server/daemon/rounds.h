/* Gives a tick's round of patches a slice of each turn of the loop, so that requests are read and
 * answered in between. */
#pragma once

#include <uv.h>

#include "protocol/views.h"

/* Set `views` and `on_end`, and zero the rest. */
struct rounds {
    uv_idle_t turn; /* first, so that it is its rounds */
    struct views *views;
    void (*on_end)(struct rounds *rounds); /* of one that took more than a slice */
    uint64_t paused_ns;
};

/* Call it when the views have started a round. The first slice is taken at once. */
void rounds_play(struct rounds *rounds);
