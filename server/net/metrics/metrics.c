#include "net/metrics/metrics.h"

#include "base/clock.h"
#include "base/number.h"
#include "net/metrics/tallies.h"

enum { SURVEY_INTERVAL_MS = 5000 };

/* The clock that hub_clock_ms reads once a turn. */
static int64_t clock_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

static void take_survey(uv_work_t *work) {
    const struct hub *hub = work->data;
    hub->metrics->next_survey = survey_take(config_database(hub->config), hub->archivist.folder);
}

static void on_surveyed(uv_work_t *work, int status) {
    (void)status;
    struct metrics *metrics = ((struct hub *)work->data)->metrics;
    metrics->survey = metrics->next_survey;
    metrics->is_surveying = false;
}

void metrics_start(struct hub *hub) {
    hub->metrics = memory_new(1, sizeof *hub->metrics);
    *hub->metrics =
        (struct metrics){.started_wall_ms = wall_clock_ms(),
                         .survey = survey_take(config_database(hub->config), hub->archivist.folder),
                         .survey_due_ms = hub_clock_ms(hub) + SURVEY_INTERVAL_MS,
                         .survey_work.data = hub};
}

/* The ticks that a long hold-up left out count too, or it would weigh no more than a short one. */
void metrics_note_round(struct hub *hub, int64_t began_ms) {
    struct metrics *metrics = hub->metrics;
    const int64_t tick_us = (int64_t)TICK_MS * 1000;
    const int64_t now_us = clock_us();
    const int64_t due_us = metrics->round_due_us;
    /* What this round ran over is not laid to the next as well. */
    metrics->round_due_us = whole_max(began_ms * 1000 + tick_us, now_us);
    if (!due_us || hub->is_stopping) return;
    for (int64_t lag_us = whole_max(0, now_us - due_us); lag_us >= 0; lag_us -= tick_us)
        histogram_add(&metrics->loop_lag, lag_us);
}

void metrics_tick(struct hub *hub) {
    struct metrics *metrics = hub->metrics;
    const int64_t clock_ms = hub_clock_ms(hub);
    if (hub->is_stopping) return;
    if (metrics->was_stalled) metrics->stalled_ms += clock_ms - metrics->ticked_ms;
    else metrics->stalls += hub->is_stalled;
    metrics->was_stalled = hub->is_stalled;
    metrics->ticked_ms = clock_ms;

    if (metrics->is_surveying || clock_ms < metrics->survey_due_ms) return;
    metrics->is_surveying = true;
    metrics->survey_due_ms = clock_ms + SURVEY_INTERVAL_MS;
    uv_queue_work(hub->loop, &metrics->survey_work, take_survey, on_surveyed);
}

void metrics_time_commits(struct hub *hub) {
    struct metrics *metrics = hub->metrics;
    const struct vault *vault = hub->realm.vault;
    const uint64_t in_flight = vault->committing ? vault->next_commit - 1 : 0;
    if (in_flight == metrics->timed_commit) return;
    const int64_t now_us = clock_us();
    if (metrics->timed_commit)
        histogram_add(&metrics->commit_time, now_us - metrics->commit_began_us);
    metrics->timed_commit = in_flight;
    metrics->commit_began_us = now_us;
}

static int outcome_of(const struct error *failure) {
    return failure ? (int)failure->code : OUTCOME_OK;
}

/* By name, because a game's own ops move at each reload. */
static int64_t *outcomes_of(struct metrics *metrics, const char *op) {
    struct op_tally *tally = name_map_get(&metrics->ops, op);
    if (tally) return tally->outcomes;
    if (metrics->ops.count == OPS_COUNTED_MAX) return metrics->unknown_outcomes;
    tally = memory_new(1, sizeof *tally);
    tally->name = memory_copy_text(op);
    name_map_put(&metrics->ops, tally->name, tally);
    return tally->outcomes;
}

void metrics_count_request(struct hub *hub, const struct op_spec *op, const struct error *failure) {
    int64_t *outcomes = op ? outcomes_of(hub->metrics, op->name) : hub->metrics->unknown_outcomes;
    outcomes[outcome_of(failure)]++;
}

void metrics_count_admin_request(struct hub *hub, const struct error *failure) {
    hub->metrics->admin_outcomes[outcome_of(failure)]++;
}

void metrics_note_gate(struct hub *hub, int64_t waited_ms) {
    histogram_add(&hub->metrics->gate_wait, waited_ms * 1000);
}

void metrics_count_close(struct hub *hub, unsigned code) {
    for (int i = 0; i < CLOSE_KINDS_MAX && close_specs[i].code; i++)
        hub->metrics->closes[i] += close_specs[i].code == code;
}

static void count_attempt(struct attempts *attempts, bool ok) {
    attempts->ok += ok;
    attempts->failed += !ok;
    attempts->last_failed = !ok;
}

void metrics_count_backup(struct hub *hub, bool ok) {
    count_attempt(&hub->metrics->backups, ok);
    hub->metrics->survey_due_ms = 0;
}

void metrics_count_reload(struct hub *hub, bool ok) {
    count_attempt(&hub->metrics->reloads, ok);
}

void metrics_free(struct hub *hub) {
    struct metrics *metrics = hub->metrics;
    if (!metrics) return;
    for (uint32_t i = 0; i < metrics->ops.capacity; i++) {
        struct op_tally *tally = metrics->ops.entries[i].value;
        if (tally) free(tally->name);
        free(tally);
    }
    name_map_free(&metrics->ops);
    free(metrics);
    hub->metrics = NULL;
}
