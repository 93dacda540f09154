/* The deliveries that have yet to arrive, and when to try each. All are both in memory and in the
 * database, which is read only at start-up, or for those that another node left. Nothing here
 * touches a socket or reads a clock.
 *
 * Each delivery backs off by itself, so one that the backend chokes on holds up no other. A failure
 * that is not the delivery's own (no connection, 429 or 503) also pauses them all, and then they go
 * one at a time until the backend answers. */
#pragma once

#include "net/webhooks/courier.h"
#include "net/webhooks/subscriptions.h"
#include "save/vault.h"

enum {
    TRIES_AT_ONCE = 8,
    FIRST_RETRY_MS = 1000, /* each wait is twice the last, less up to a quarter at random */
    RETRY_MS_MAX = 15 * 60 * 1000,
    PAUSE_MS_MAX = 60 * 1000,
    GIVE_UP_MS = 3 * 24 * 60 * 60 * 1000, /* one that is this old ends at its next failure */
    DISCARDS_MAX = 10000,
    /* Where nodes share the store, an entry is its node's tag, and then a count in these bits. */
    ENTRY_COUNT_BITS = 40,
};

/* Epochs leap at a restore, so they are wrapped to fit. The tag 0 is SQLite's. */
static inline int64_t outbox_tag(uint64_t epoch) {
    return epoch ? 1 + (int64_t)(epoch % ((INT64_MAX >> ENTRY_COUNT_BITS) - 1)) : 0;
}

struct delivery {
    int64_t entry, wall_ms;
    uint64_t gate;       /* it is sent once this commit is on disk */
    struct timer_id due; /* zero until then, and while it is on its way */
    uint32_t failures;
    char body[];
};

struct outbox {
    struct vault *vault;
    int64_t bytes_max, bytes, last_entry;
    bool has_loaded;
    struct id_map deliveries; /* by entry */
    ARRAY(struct delivery *) unsaved;
    struct timers schedule;
    uint32_t on_their_way;
    uint32_t pauses; /* since the backend last answered */
    int64_t paused_until_ms;
    struct webhook_counts counts;
};

/* Set the first two members, and zero the rest. Blocks, so it is for start-up only. A node that
 * shares the store starts with none. */
bool outbox_load(struct outbox *outbox, struct error *error);
/* One that is in the database already. It is due at once. */
void outbox_adopt(struct outbox *outbox, const struct delivery_record *row);
void outbox_free(struct outbox *outbox);

/* Puts it into the next commit. False if there is no room. */
bool outbox_add(struct outbox *outbox, const char *body, int64_t wall_ms);
/* One to try now, or NULL. Each must come back through outbox_settle. */
struct delivery *outbox_next(struct outbox *outbox, int64_t clock_ms);
/* False if that was its last try, and it failed. The delivery may be freed. */
bool outbox_settle(struct outbox *outbox, struct delivery *delivery, const struct parcel *outcome,
                   int64_t clock_ms);

/* Ends every wait. */
void outbox_hasten(struct outbox *outbox, int64_t clock_ms);
/* Gives up on as many as DISCARDS_MAX of those types, but for any that are on their way. */
int64_t outbox_discard(struct outbox *outbox, const struct subscriptions *types, int64_t clock_ms);
/* The wall time of the oldest, or 0 if there is none. */
int64_t outbox_oldest_ms(const struct outbox *outbox);
