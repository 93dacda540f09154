/* Tells the studio's backend what happens. A delivery is saved in the same commit as the change
 * that it tells of, and is sent once that is on disk. */
#pragma once

#include "base/error.h"

struct hub;

enum webhook_event {
    WEBHOOK_ACCOUNT_CREATED,
    WEBHOOK_ACCOUNT_DELETED,
    WEBHOOK_CHARACTER_CREATED,
    WEBHOOK_CHARACTER_DELETED,
    WEBHOOK_ADMIN_ACTION,
    WEBHOOK_LEVEL_UP,
    WEBHOOK_QUEST_DONE,
    WEBHOOK_ACHIEVED,
    WEBHOOK_UNLOCKED,
    WEBHOOK_RUN_ENDED,
    WEBHOOK_BATTLE_ENDED,
    WEBHOOK_EVENT_COUNT
};

/* All but `waiting` are counted from start-up. `given_up` includes those that found no room. */
struct webhook_counts {
    int64_t waiting, delivered, failed_tries, given_up;
};

bool webhooks_start(struct hub *hub, struct error *error);
/* On SIGHUP: reads the secrets again. */
void webhooks_reload(struct hub *hub);
/* Every TICK_MS. */
void webhooks_tick(struct hub *hub);
/* The open `data` object, for the event's own members; or NULL if the event is not wanted. */
struct buffer *webhook_begin(struct hub *hub, enum webhook_event event);
/* The same, for a designer's event of that name. */
struct buffer *webhook_begin_custom(struct hub *hub, const char *name);
/* Puts it into the next commit. */
void webhook_finish(struct hub *hub);
struct webhook_counts webhooks_count(const struct hub *hub);
/* Before the loop's last run, and after it. Both also if it was never started. */
void webhooks_close(struct hub *hub);
void webhooks_free(struct hub *hub);
