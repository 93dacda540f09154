/* One question to each other node, on behalf of an admin call, whose reply waits for them all. */
#pragma once

#include "net/admin.h"

struct question {
    const char *kind;
    struct span members;
    /* For each answer that comes. May be NULL. */
    void (*hear)(struct admin_call *call, const json_t *answer);
    /* After the last, or at once if there is nobody to ask. `unreached` nodes gave no answer. */
    void (*end)(struct admin_call *call, int64_t unreached);
};

/* The call may be finished meanwhile, or by `end`. A stalled node asks nobody. */
void canvass_start(struct admin_call *call, struct question question);
/* Its call is being freed. */
void canvass_abandon(struct canvass *canvass);

/* An `end` that adds UNREACHED_FIELD to the result. */
void canvass_write_unreached(struct admin_call *call, int64_t unreached);
#define UNREACHED_FIELD \
    { RESULT("unreached"), FIELD_WHOLE, "How many other nodes did not answer, if any." }
