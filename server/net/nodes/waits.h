/* Requests that wait for news of the other nodes. */
#pragma once

#include "net/dispatch.h"

typedef void errand_stage(struct errand *errand);

struct wait {
    struct errand *errand;
    errand_stage *next;
    uint64_t roll; /* it goes on once this many have been taken */
};

enum pace {
    AT_ONCE, /* at the end of this turn */
    AT_NEXT_ROLL,
    AT_NEWER_ROLL, /* one that was begun after the request came; it is asked for */
};

/* `next` runs if the errand can go on. After two leases in all, the request is refused. */
void wait_then(struct errand *errand, enum pace pace, errand_stage *next);
/* Whether the last roll is newer than a request that came when `since_roll` had been taken. */
bool roll_is_newer(const struct hub *hub, uint64_t since_roll);

void waits_review(struct hub *hub);
bool waits_have_one_due(const struct hub *hub);
