#include "net/reloader.h"

#include "base/log.h"
#include "base/number.h"
#include "net/admin.h"
#include "net/reload_job.h"

struct reload_arguments {
    bool dry_run;
};

struct reloading {
    uv_work_t work;
    struct hub *hub;
    struct reload_job job;
    bool was_wanted;
    struct world *old_world; /* after the swap; the job then has the old content */
};

static bool is_dry_run(const struct admin_call *call) {
    return ((const struct reload_arguments *)call->request.arguments)->dry_run;
}

static void start_next(struct hub *hub);

static void clear_away(uv_work_t *work) {
    struct reloading *reloading = work->data;
    world_destroy(reloading->old_world);
    reload_job_free(&reloading->job);
}

static void on_cleared(uv_work_t *work, int status) {
    (void)status;
    struct reloading *reloading = work->data;
    reloading->hub->reloader.is_busy = false;
    start_next(reloading->hub);
    free(reloading);
}

static void swap_in(struct reloading *reloading, struct buffer *result) {
    struct hub *hub = reloading->hub;
    struct reload_job *job = &reloading->job;
    const uint64_t began_ns = uv_hrtime();
    struct content *old = hub->content;
    const struct catalog old_catalog = hub->catalog;
    struct buffer summary = {0};
    reload_job_summarize(&summary, job);
    hub->content = job->content;
    hub->catalog = job->catalog;
    job->content = old;
    job->catalog = old_catalog;
    reloading->old_world = realm_reload(&hub->realm, hub->content, hub->catalog.hash);
    const double held_ms = number_round((double)(uv_hrtime() - began_ns) / 1e5) / 10;
    write_number(result, "held_ms", held_ms);
    log_info("reloaded the game in %g ms: %s", held_ms, buffer_text(&summary));
    buffer_free(&summary);
}

static bool conclude(struct reloading *reloading, struct buffer *result, struct error *error) {
    struct hub *hub = reloading->hub;
    struct reload_job *job = &reloading->job;
    if (!job->database) problems_log(&job->problems);
    if (!job->content) reload_job_write_errors(result, job, error);
    if (job->has_failed) *error = job->failure;
    hub_catch_up(hub);
    if (!job->content || job->has_failed || !hub_check_running(hub, error) ||
        !realm_check_reload(&hub->realm, job->content, error))
        return false;
    const bool differs = job->content->hash != hub->content->hash;
    reload_job_write_result(result, job);
    write_bool(result, "reloaded", differs && !job->database);
    write_integer(result, "battles", differs ? hub->realm.world->battles : 0);
    if (differs && !job->database) swap_in(reloading, result);
    else if (!job->database) log_info("the game's files have not changed");
    return true;
}

static void on_loaded(uv_work_t *work, int status) {
    (void)status;
    struct reloading *reloading = work->data;
    struct hub *hub = reloading->hub;
    struct buffer result = {0};
    struct error error = {0};
    const bool ok = conclude(reloading, &result, &error);
    if (!ok && !reloading->job.database) log_error("cannot reload: %s", error.message);
    if (!reloading->job.database) metrics_count_reload(hub, ok);
    hub->reloader.is_wanted |= !ok && reloading->was_wanted && hub->is_stalled;
    EACH_POINTER (call, &hub->reloader.served) {
        buffer_add(&call->result, result.bytes, result.length);
        call->error = error;
        call->explains_failure = true;
        admin_finish(call, ok, ok ? vault_latest_gate(hub->realm.vault) : 0);
    }
    hub->reloader.served.count = 0;
    buffer_free(&result);
    uv_queue_work(hub->loop, work, clear_away, on_cleared);
}

static void load(uv_work_t *work) {
    reload_job_run(&((struct reloading *)work->data)->job);
}

static void start_next(struct hub *hub) {
    struct reloader *reloader = &hub->reloader;
    const bool is_due = reloader->waiting.count || (reloader->is_wanted && !hub->is_stalled);
    if (reloader->is_busy || hub->is_stopping || !is_due) return;
    const bool is_dry = reloader->waiting.count && is_dry_run(reloader->waiting.at[0]);
    while (reloader->waiting.count && is_dry_run(reloader->waiting.at[0]) == is_dry) {
        array_push(&reloader->served, reloader->waiting.at[0]);
        array_remove(&reloader->waiting, 0);
    }
    reloader->is_busy = true;
    struct reloading *reloading = memory_new(1, sizeof *reloading);
    *reloading = (struct reloading){
        .work.data = reloading,
        .hub = hub,
        .job = {hub->game_folder, hub->content, is_dry ? config_database(hub->config) : NULL},
        .was_wanted = reloader->is_wanted && !is_dry};
    reloader->is_wanted &= is_dry;
    uv_queue_work(hub->loop, &reloading->work, load, on_loaded);
}

void reloader_ask(struct hub *hub) {
    hub->reloader.is_wanted = true;
    start_next(hub);
}

void reloader_cancel_waiting(struct hub *hub) {
    EACH_POINTER (call, &hub->reloader.waiting)
        admin_finish(call, hub_check_running(hub, &call->error), 0);
    hub->reloader.waiting.count = 0;
}

static void start_reload(struct admin_call *call, const void *given) {
    (void)given;
    if (call->hub->reloader.waiting.count == RELOADS_WAITING_MAX) {
        admin_finish(call, refuse(&call->error, ERROR_RATE_LIMITED, "too many reloads are waiting"),
                     0);
        return;
    }
    array_push(&call->hub->reloader.waiting, call);
    start_next(call->hub);
}

static void start_hash(struct admin_call *call, const void *given) {
    (void)given;
    write_integer(&call->result, "t", call->hub->realm.world->now_ms);
    write_id(&call->result, "hash", realm_hash(&call->hub->realm));
    admin_finish(call, true, 0);
}

const struct admin_op content_ops[] = {
    {.op = {"reload",
            "Loads the game's folder again, and swaps it in with the players connected. On any "
            "error the game stays as it was, and `error.errors` lists them.",
            .arguments =
                FIELDS({AT(reload_arguments, dry_run), FIELD_BOOL, "Only says what it would do."}),
            .result = FIELDS(
                {RESULT("reloaded"), FIELD_BOOL, "False for a dry run, or if no file has changed.",
                 .required = true},
                {RESULT("catalog"), FIELD_TEXT, "The hash of the new catalogue.", .required = true},
                {RESULT("differences"), FIELD_WHOLE,
                 "How many definitions differ. Each list below has up to 200.", .required = true},
                {RESULT("added"), FIELD_JSON, "A list, such as `items.axe`.", .required = true},
                {RESULT("changed"), FIELD_JSON, "The same. `game` stands for the game's settings.",
                 .required = true},
                {RESULT("renamed"), FIELD_JSON, "The same, by their old ids.", .required = true},
                {RESULT("removed"), FIELD_JSON, "The same.", .required = true},
                {RESULT("warnings"), FIELD_JSON, "A list, as from `questd check --json`.",
                 .required = true},
                {RESULT("battles"), FIELD_WHOLE, "How many in progress it makes void.",
                 .required = true},
                {RESULT("characters_affected"), FIELD_WHOLE,
                 "Dry run: how many saved characters hold something that is removed."},
                {RESULT("held"), FIELD_JSON,
                 "Dry run: a list of those things, each with `kind`, `id` and how many "
                 "`characters`."},
                {RESULT("held_ms"), FIELD_NUMBER, "How long the swap held the game up."})},
     .start = start_reload},
    {.op = {"hash",
            "Gives a fingerprint of the whole world, and puts it in the journal for `questd "
            "replay` to check.",
            .result = FIELDS({RESULT("t"), FIELD_WHOLE, "Game time.", .required = true},
                             {RESULT("hash"), FIELD_TEXT, "Digits.", .required = true})},
     .start = start_hash},
    {.start = NULL},
};
