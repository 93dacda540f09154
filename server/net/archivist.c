#include "net/archivist.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/number.h"
#include "net/admin.h"

enum { BACKUP_NICENESS = 10 };

static int64_t period_ms(const struct hub *hub) {
    return hub->config->backup_every * 1000;
}

char *archivist_folder(const struct config *config) {
    if (config->store_url && !config->backup_dir) return NULL;
    return backups_folder(config->store_path, config->backup_dir);
}

bool archivist_check_folder(const char *folder, struct error *error) {
    return folder || refuse(error, ERROR_WRONG_STATE,
                            "with store.url, only a node that has a backup.dir keeps backups; set "
                            "that, or back up with PostgreSQL's pg_dump or pg_basebackup");
}

/* The schedule goes by the newest that is there, so restarts neither put it off nor crowd out the
 * older ones. */
void archivist_start(struct hub *hub) {
    struct archivist *archivist = &hub->archivist;
    archivist->folder = archivist_folder(hub->config);
    if (!archivist->folder) {
        log_info("this node takes no backups, since it has no backup.dir");
        return;
    }
    const int64_t newest_ms = backups_newest_ms(archivist->folder);
    archivist->due_ms =
        hub_clock_ms(hub) +
        whole_min(period_ms(hub),
                  newest_ms ? newest_ms + period_ms(hub) - wall_clock_ms() : BACKUP_RETRY_MS);
}

void archivist_free(struct archivist *archivist) {
    free(archivist->folder);
    array_free(&archivist->waiting);
    array_free(&archivist->served);
    array_free(&archivist->listing);
}

/* Nodes may share a folder. Then a scheduled backup is taken by whichever comes to it first. */
static void copy(struct hub *hub) {
    struct archivist *archivist = &hub->archivist;
    const bool may_leave = hub->config->store_url && !archivist->served.count;
    const int64_t age_ms =
        may_leave ? archivist->wall_ms - backups_newest_ms(archivist->folder) : 0;
    archivist->put_off_ms = may_leave && age_ms >= 0 ? whole_max(period_ms(hub) - age_ms, 0) : 0;
    if (archivist->put_off_ms) return;
    archivist->ok =
        backups_take(config_database(hub->config), archivist->folder, archivist->wall_ms,
                     hub->config->backup_keep, &archivist->backup, &archivist->error);
    if (may_leave && !archivist->ok && archivist->error.code == ERROR_RATE_LIMITED)
        archivist->put_off_ms = whole_min(period_ms(hub), BACKUP_RETRY_MS);
}

/* Where it shares a core with the game, the game comes first. */
static void copy_politely(void *context) {
    const id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + BACKUP_NICENESS);
    copy(context);
}

/* A thread cannot raise its priority again, so the pool's own would not do. */
static void take(uv_work_t *work) {
    uv_thread_t thread = 0;
    if (uv_thread_create(&thread, copy_politely, work->data) == 0) uv_thread_join(&thread);
    else copy(work->data);
}

static void on_taken(uv_work_t *work, int status) {
    (void)status;
    struct hub *hub = work->data;
    struct archivist *archivist = &hub->archivist;
    const struct backup *backup = &archivist->backup;
    if (archivist->put_off_ms) {
        archivist->is_busy = false;
        log_debug("left a backup to another node");
        archivist->due_ms = hub_clock_ms(hub) + archivist->put_off_ms;
        return;
    }
    if (!archivist->ok) log_error("no backup was taken: %s", archivist->error.message);
    else if (backup->mismatches)
        log_warning("backed up to %s, with %" PRId64 " holdings that differ from the ledger",
                    backup->path, backup->mismatches);
    else log_info("backed up to %s", backup->path);
    EACH_POINTER (call, &archivist->served) {
        if (archivist->ok) write_text(&call->result, "path", backup->path);
        write_integer(&call->result, "bytes", backup->bytes);
        if (backup->mismatches) write_integer(&call->result, "mismatch_count", backup->mismatches);
        call->error = archivist->error;
        admin_finish(call, archivist->ok, 0);
    }
    free(backup->path);
    archivist->served.count = 0;
    archivist->is_busy = false;
    metrics_count_backup(hub, archivist->ok && !backup->mismatches);
    archivist->due_ms =
        hub_clock_ms(hub) +
        (archivist->ok ? period_ms(hub) : whole_min(period_ms(hub), BACKUP_RETRY_MS));
}

void archivist_tick(struct hub *hub) {
    struct archivist *archivist = &hub->archivist;
    const bool is_due =
        period_ms(hub) && hub_clock_ms(hub) >= archivist->due_ms && !hub->is_stalled;
    if (archivist->is_busy || hub->is_stopping || !(is_due || archivist->waiting.count)) return;
    EACH_POINTER (call, &archivist->waiting) array_push(&archivist->served, call);
    archivist->waiting.count = 0;
    archivist->is_busy = true;
    archivist->wall_ms = wall_clock_ms();
    archivist->work.data = hub;
    uv_queue_work(hub->loop, &archivist->work, take, on_taken);
}

void archivist_cancel_waiting(struct hub *hub) {
    EACH_POINTER (call, &hub->archivist.waiting)
        admin_finish(call, hub_check_running(hub, &call->error), 0);
    hub->archivist.waiting.count = 0;
}

static void start_backup(struct admin_call *call, const void *given) {
    (void)given;
    struct archivist *archivist = &call->hub->archivist;
    if (!archivist_check_folder(archivist->folder, &call->error)) admin_finish(call, false, 0);
    else if (archivist->waiting.count < BACKUPS_WAITING_MAX) array_push(&archivist->waiting, call);
    else
        admin_finish(call, refuse(&call->error, ERROR_RATE_LIMITED, "too many backups are waiting"),
                     0);
}

void archivist_write_list(struct buffer *out, const struct backups *backups) {
    write_array(out, "backups");
    EACH (backup, backups) {
        write_object(out, NULL);
        write_text(out, "name", backup_name(backup));
        write_text(out, "path", backup->path);
        write_integer(out, "time", backup->wall_ms);
        write_integer(out, "bytes", backup->bytes);
        write_object_end(out);
    }
    write_array_end(out);
}

static void list(uv_work_t *work) {
    struct archivist *archivist = work->data;
    char *folder = archivist->folder ? realpath(archivist->folder, NULL) : NULL;
    if (folder) archivist->listed = backups_list(folder);
    free(folder);
}

static void on_listed(uv_work_t *work, int status) {
    (void)status;
    struct archivist *archivist = work->data;
    struct admin_call *call = archivist->listing.at[0];
    array_remove(&archivist->listing, 0);
    archivist_write_list(&call->result, &archivist->listed);
    backups_free(&archivist->listed);
    if (archivist->listing.count) uv_queue_work(call->hub->loop, work, list, on_listed);
    admin_finish(call, true, 0);
}

/* One at a time, so that a folder on a disk that hangs holds only one of the pool's threads. */
static void start_list(struct admin_call *call, const void *given) {
    (void)given;
    struct archivist *archivist = &call->hub->archivist;
    if (archivist->listing.count >= BACKUPS_WAITING_MAX) {
        admin_finish(call, refuse(&call->error, ERROR_RATE_LIMITED, "too many lists are waiting"),
                     0);
        return;
    }
    array_push(&archivist->listing, call);
    if (archivist->listing.count > 1) return;
    archivist->listing_work.data = archivist;
    uv_queue_work(call->hub->loop, &archivist->listing_work, list, on_listed);
}

const struct admin_op backup_ops[] = {
    {.op = {"backup",
            "Takes a backup while the game goes on. It holds every change that had been "
            "acknowledged. With `store.url`, the node must have a `backup.dir`.",
            .result = FIELDS({RESULT("path"), FIELD_TEXT,
                              "One whole SQLite file, on the server's machine.", .required = true},
                             {RESULT("bytes"), FIELD_WHOLE, "Its size.", .required = true},
                             {RESULT("mismatch_count"), FIELD_WHOLE,
                              "If any holdings differ from the ledger; see `questd db verify`."})},
     .start = start_backup,
     .while_stalled = true},
    {.op = {"backup.list", "Lists the backups, newest first.",
            .result =
                FIELDS({RESULT("backups"), FIELD_JSON,
                        "A list of `name`, `path`, `time` (milliseconds since 1970) and `bytes`.",
                        .required = true})},
     .start = start_list,
     .while_stalled = true,
     .only_looks = true},
    {.start = NULL},
};
