#include "net/masters/decrees.h"

#include "net/masters/canvass.h"
#include "net/masters/letters.h"

enum { REREAD_PAUSE_MS = 500 };

/* For a call, or else for a letter. */
struct reading {
    struct hub *hub;
    struct admin_call *call;
    void (*next)(struct admin_call *call);
    struct sender sender;
};

static void take_rows(struct hub *hub, const struct records *rows) {
    struct vault *vault = hub->realm.vault;
    request_keys_merge(&vault->nobody->keys, rows, world_wall_ms(hub->realm.world));
    const int64_t last_grant = decree_last_grant(vault);
    decrees_replace(vault, rows);
    if (decree_last_grant(vault) > last_grant) grants_begin_round(hub);
}

static void go_on(struct admin_call *call, const struct reading *reading, const struct job *job) {
    if (!admin_has_answer(call, job)) return;
    if (hub_check_running(call->hub, &call->error)) reading->next(call);
    else admin_finish(call, false, 0);
}

static void on_read(void *context, const struct job *job) {
    const struct reading reading = *(struct reading *)context;
    struct hub *hub = reading.hub;
    free(context);
    if (job->ok) {
        hub_catch_up(hub);
        take_rows(hub, &job->records);
    }
    if (reading.call) go_on(reading.call, &reading, job);
    else if (job->ok && reading.sender.ticket) post_answer(hub, reading.sender, (struct span){0});
    else if (!job->ok) hub->decrees_due_ms = hub_clock_ms(hub) + REREAD_PAUSE_MS;
}

static void start_reading(struct reading reading) {
    vault_ask(reading.hub->realm.vault, (struct job){JOB_READ}, on_read,
              memory_copy(&reading, sizeof reading));
}

void decrees_refresh(struct admin_call *call, void (*next)(struct admin_call *call)) {
    if (cluster_epoch(call->hub)) start_reading((struct reading){call->hub, call, next});
    else next(call);
}

void decrees_read_letter(struct hub *hub, struct sender sender, const json_t *body) {
    (void)body;
    start_reading((struct reading){hub, .sender = sender});
}

void decrees_tick(struct hub *hub) {
    if (!hub->cluster) return;
    /* A commit that was under way as this node joined has no letter for it, and ends within a
     * lease. */
    if (!hub->decrees_due_ms) hub->decrees_due_ms = hub_clock_ms(hub) + cluster_patience_ms(hub);
    if (hub_clock_ms(hub) < hub->decrees_due_ms || hub->is_stalled) return;
    hub->decrees_due_ms = INT64_MAX;
    start_reading((struct reading){hub});
}

void decrees_publish(struct admin_call *call) {
    /* For a node that has joined since the last roll. */
    post_send(call->hub, EVERY_OTHER_NODE, LETTER_DECREES, (struct span){0});
    canvass_start(call, (struct question){LETTER_DECREES, .end = canvass_write_unreached});
}
