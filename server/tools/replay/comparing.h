/* Where two playbacks of one journal first part ways. */
#pragma once

#include "tools/replay/playback.h"

struct divergence {
    bool is_found;
    int64_t time_ms;
    uint64_t line;
    struct buffer was, now; /* JSON */
};

struct comparison {
    struct divergence state;  /* of an actor's numbers, or its holdings */
    struct divergence course; /* of an event, or a reply */
};

/* Looks at what each has noted since it was last emptied. `line` is where the journal stands. */
void comparison_update(struct comparison *comparison, struct playback sides[2], uint64_t line);
/* Every actor is looked at in the next update. */
void comparison_touch_all(struct playback *playback);
void comparison_free(struct comparison *comparison);
