#include "net/custody/custody.h"

#include <inttypes.h>

#include "net/custody/export_file.h"
#include "net/custody/task.h"

struct custody {
    struct task *current;
    ARRAY(struct task *) waiting;
};

bool custody_start(struct hub *hub, struct error *error) {
    hub->custody = memory_new(1, sizeof *hub->custody);
    return export_check_key(hub->config, error);
}

void custody_free(struct hub *hub) {
    if (hub->custody) array_free(&hub->custody->waiting);
    free(hub->custody);
}

bool custody_check_free(const struct hub *hub, uint64_t character, struct error *error) {
    const struct task *task = hub->custody->current;
    return !task || !task->bars_entry || task->character != character ||
           refuse_with(error, ERROR_WRONG_STATE, DETAILS(TEXT_DETAIL("reason", "being_restored")),
                       "that character is being restored; try again in a moment");
}

struct task *task_new(struct admin_call *call, actor_id character) {
    struct task *task = memory_new(1, sizeof *task);
    task->call = call;
    task->hub = call->hub;
    task->character = character;
    task->request.data = task;
    return task;
}

void task_finish(struct task *task, bool ok) {
    struct hub *hub = task->hub;
    admin_finish(task->call, ok, ok ? vault_latest_gate(hub->realm.vault) : 0);
    if (task->account) vault_release(hub->realm.vault, task->account);
    if (hub->custody->current == task) hub->custody->current = NULL;
    records_free(&task->past.rows);
    transfers_free(&task->transfers);
    free(task);
}

static void go_on(struct task *task, const struct error *failure) {
    struct error *error = &task->call->error;
    if (failure) *error = *failure;
    else hub_catch_up(task->hub);
    if (!failure && hub_check_running(task->hub, error) &&
        (!task->account || !task->account->is_deleted ||
         refuse(error, ERROR_NOT_FOUND, "account %" PRIu64 " has been deleted", task->account->id)))
        task->next(task);
    else task_finish(task, false);
}

void task_queue(struct task *task, task_stage *first) {
    struct custody *custody = task->hub->custody;
    task->next = first;
    if (custody->waiting.count < TASKS_WAITING_MAX) array_push(&custody->waiting, task);
    else
        task_finish(task, refuse(&task->call->error, ERROR_RATE_LIMITED,
                                 "too many rollbacks, imports and exports are waiting"));
}

static void do_work(uv_work_t *request) {
    struct task *task = request->data;
    task->work(task);
}

static void on_work_done(uv_work_t *request, int status) {
    (void)status;
    go_on(request->data, NULL);
}

void task_work(struct task *task, task_stage *work, task_stage *next) {
    task->work = work;
    task->next = next;
    uv_queue_work(task->hub->loop, &task->request, do_work, on_work_done);
}

void task_await_commit(struct task *task, task_stage *next) {
    const struct vault *vault = task->hub->realm.vault;
    task->next = next;
    if (vault_latest_gate(vault) > vault->committed) task->gate = vault_latest_gate(vault);
    else next(task);
}

static void on_held(void *context, struct account *account, const struct error *failure) {
    struct task *task = context;
    task->account = account;
    if (account) task->call->subject = account->id;
    go_on(task, failure);
}

void task_hold(struct task *task, uint64_t account, task_stage *next) {
    task->next = next;
    vault_hold(task->hub->realm.vault, account, on_held, task);
}

static void on_owner_found(void *context, const void *found, const struct error *failure) {
    struct task *task = context;
    const struct character_record *record =
        !found && task->past.rows.list.count ? past_character(&task->past) : found;
    if (failure) go_on(task, failure);
    else if (record) task_hold(task, (uint64_t)record->account, task->next);
    else
        task_finish(task, refuse(&task->call->error, ERROR_NOT_FOUND,
                                 "there is no character %" PRIu64, task->character));
}

void task_hold_owner(struct task *task, task_stage *next) {
    char text[NUMBER_TEXT_BYTES];
    task->next = next;
    vault_find(task->hub->realm.vault, LOOKUP_CHARACTER_ID, format_id(text, task->character),
               on_owner_found, task);
}

static void on_name_found(void *context, const void *found, const struct error *failure) {
    struct task *task = context;
    const struct character_record *record = found;
    task->name_is_taken = record && (actor_id)record->id != task->character;
    go_on(task, failure);
}

void task_find_name(struct task *task, task_stage *next) {
    task->next = next;
    vault_find_to_take(task->hub->realm.vault, LOOKUP_CHARACTER_NAME, task->folded_name,
                       on_name_found, task);
}

void custody_review(struct hub *hub) {
    struct custody *custody = hub->custody;
    struct task *task = custody->current;
    struct error stall;
    if (task && task->gate && task->gate <= hub->realm.vault->committed) {
        task->gate = 0;
        go_on(task, NULL);
    } else if (task && task->gate && !hub_check_running(hub, &stall)) {
        go_on(task, &stall); /* even if the stall has just ended: its commit is not on disk */
    }
    while (custody->waiting.count && (!custody->current || hub->is_stopping)) {
        task = custody->waiting.at[0];
        array_remove(&custody->waiting, 0);
        if (!hub->is_stopping) custody->current = task;
        go_on(task, NULL);
    }
}

void custody_stop(struct hub *hub) {
    if (hub->custody->current) hub->custody->current->transfers.is_cancelled = true;
}
