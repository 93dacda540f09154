#include "net/webhooks/outbox.h"

#include <sodium.h>

#include "base/number.h"
#include "net/webhooks/envelope.h"

enum { LOAD_WAIT_MS = 60000, DOUBLINGS_MAX = 20 };

static struct delivery *hold(struct outbox *outbox, const struct delivery_record *row) {
    const size_t length = strlen(row->body);
    struct delivery *delivery = memory_new(1, sizeof *delivery + length + 1);
    delivery->entry = row->entry;
    delivery->wall_ms = row->wall_ms;
    memcpy(delivery->body, row->body, length + 1);
    id_map_put(&outbox->deliveries, (uint64_t)row->entry, delivery);
    outbox->bytes += (int64_t)length;
    outbox->counts.waiting++;
    return delivery;
}

static void erase(struct outbox *outbox, struct delivery *delivery) {
    records_erase(&outbox->vault->pending, TABLE_DELIVERIES,
                  &(struct delivery_record){.entry = delivery->entry});
    timers_cancel(&outbox->schedule, delivery->due);
    id_map_remove(&outbox->deliveries, (uint64_t)delivery->entry);
    outbox->bytes -= (int64_t)strlen(delivery->body);
    outbox->counts.waiting--;
    free(delivery);
}

static void schedule(struct outbox *outbox, struct delivery *delivery, int64_t due_ms) {
    delivery->due = timers_add(&outbox->schedule, due_ms,
                               (struct timer_task){.key = (uint64_t)delivery->entry});
}

void outbox_adopt(struct outbox *outbox, const struct delivery_record *row) {
    schedule(outbox, hold(outbox, row), 0);
}

static void on_page(void *context, const struct job *job) {
    struct outbox *outbox = context;
    outbox->has_loaded = job->ok && job->records.list.count < SEARCH_ROWS_MAX;
    if (!job->ok) return;
    EACH (row, &job->records.list) {
        outbox_adopt(outbox, row->fields);
        outbox->last_entry = ((const struct delivery_record *)row->fields)->entry;
    }
    if (!outbox->has_loaded)
        vault_ask(outbox->vault,
                  (struct job){JOB_SEARCH, .search = SEARCH_DELIVERIES, .from = outbox->last_entry},
                  on_page, outbox);
}

bool outbox_load(struct outbox *outbox, struct error *error) {
    outbox->last_entry = outbox_tag(outbox->vault->store->epoch) << ENTRY_COUNT_BITS;
    if (outbox->last_entry) return true;
    vault_ask(outbox->vault, (struct job){JOB_SEARCH, .search = SEARCH_DELIVERIES}, on_page,
              outbox);
    vault_drain(outbox->vault, LOAD_WAIT_MS);
    return outbox->has_loaded || refuse(error, ERROR_STORAGE_UNAVAILABLE,
                                        "cannot read the waiting webhooks from the database");
}

void outbox_free(struct outbox *outbox) {
    uint32_t cursor = 0;
    for (void *delivery = NULL; (delivery = id_map_next(&outbox->deliveries, &cursor));)
        free(delivery);
    id_map_free(&outbox->deliveries);
    array_free(&outbox->unsaved);
    timers_free(&outbox->schedule);
}

bool outbox_add(struct outbox *outbox, const char *body, int64_t wall_ms) {
    if (outbox->bytes + (int64_t)strlen(body) > outbox->bytes_max) {
        outbox->counts.given_up++;
        return false;
    }
    const struct delivery_record row = {++outbox->last_entry, wall_ms, body};
    records_put(&outbox->vault->pending, TABLE_DELIVERIES, &row);
    struct delivery *delivery = hold(outbox, &row);
    delivery->gate = outbox->vault->next_commit;
    array_push(&outbox->unsaved, delivery);
    return true;
}

static void schedule_saved(struct outbox *outbox, int64_t clock_ms) {
    if (!outbox->unsaved.count || outbox->unsaved.at[0]->gate > outbox->vault->committed) return;
    uint32_t kept = 0;
    EACH_POINTER (delivery, &outbox->unsaved) {
        if (delivery->gate <= outbox->vault->committed) schedule(outbox, delivery, clock_ms);
        else outbox->unsaved.at[kept++] = delivery;
    }
    outbox->unsaved.count = kept;
}

struct delivery *outbox_next(struct outbox *outbox, int64_t clock_ms) {
    schedule_saved(outbox, clock_ms);
    if (outbox->on_their_way >= (outbox->pauses ? 1 : TRIES_AT_ONCE) ||
        clock_ms < outbox->paused_until_ms || clock_ms < timers_next_ms(&outbox->schedule))
        return NULL;
    struct delivery *delivery = id_map_get(&outbox->deliveries, timers_pop(&outbox->schedule).key);
    delivery->due = (struct timer_id){0};
    outbox->on_their_way++;
    return delivery;
}

static int64_t backoff_ms(uint32_t earlier_waits, int64_t most_ms, const struct parcel *outcome) {
    const int64_t full_ms =
        whole_min(most_ms, (int64_t)FIRST_RETRY_MS << whole_min(earlier_waits, DOUBLINGS_MAX));
    const int64_t asked_s = whole_max(0, whole_min(outcome->retry_after_s, RETRY_MS_MAX / 1000));
    return whole_max(full_ms - randombytes_uniform((uint32_t)(full_ms / 4)), asked_s * 1000);
}

/* Tries that fail together make one pause, and an answer to one of them does not cut it short. */
static void pace(struct outbox *outbox, const struct parcel *outcome, int64_t clock_ms) {
    const bool is_unavailable =
        outcome->status ? outcome->status == 429 || outcome->status == 503 : !outcome->was_sent;
    if (clock_ms < outbox->paused_until_ms) return;
    if (is_unavailable)
        outbox->paused_until_ms = clock_ms + backoff_ms(outbox->pauses++, PAUSE_MS_MAX, outcome);
    else if (outcome->status) outbox->pauses = 0;
}

bool outbox_settle(struct outbox *outbox, struct delivery *delivery, const struct parcel *outcome,
                   int64_t clock_ms) {
    outbox->on_their_way--;
    pace(outbox, outcome, clock_ms);
    if (parcel_has_arrived(outcome)) {
        outbox->counts.delivered++;
        erase(outbox, delivery);
        return true;
    }
    outbox->counts.failed_tries++;
    if (world_wall_ms(outbox->vault->world) - delivery->wall_ms >= GIVE_UP_MS) {
        outbox->counts.given_up++;
        erase(outbox, delivery);
        return false;
    }
    schedule(outbox, delivery, clock_ms + backoff_ms(delivery->failures++, RETRY_MS_MAX, outcome));
    return true;
}

void outbox_hasten(struct outbox *outbox, int64_t clock_ms) {
    outbox->pauses = 0;
    outbox->paused_until_ms = 0;
    uint32_t cursor = 0;
    for (struct delivery *delivery = NULL;
         (delivery = id_map_next(&outbox->deliveries, &cursor));) {
        if (!delivery->due.generation || !delivery->failures) continue;
        timers_cancel(&outbox->schedule, delivery->due);
        schedule(outbox, delivery, clock_ms);
    }
}

int64_t outbox_discard(struct outbox *outbox, const struct subscriptions *types, int64_t clock_ms) {
    schedule_saved(outbox, clock_ms);
    ARRAY(struct delivery *) chosen = {0};
    uint32_t cursor = 0;
    for (struct delivery *delivery = NULL;
         chosen.count < DISCARDS_MAX && (delivery = id_map_next(&outbox->deliveries, &cursor));) {
        const struct label label = envelope_label(delivery->body);
        if (delivery->due.generation && subscriptions_include(types, label.type))
            array_push(&chosen, delivery);
    }
    EACH_POINTER (delivery, &chosen) erase(outbox, delivery);
    const int64_t count = chosen.count;
    outbox->counts.given_up += count;
    array_free(&chosen);
    return count;
}

int64_t outbox_oldest_ms(const struct outbox *outbox) {
    int64_t oldest_ms = 0;
    uint32_t cursor = 0;
    for (const struct delivery *delivery = NULL;
         (delivery = id_map_next(&outbox->deliveries, &cursor));) {
        if (!oldest_ms || delivery->wall_ms < oldest_ms) oldest_ms = delivery->wall_ms;
    }
    return oldest_ms;
}
