/* character.export. The save is read back from the store, since only there does it stand beside its
 * place in the ledger. Reads downwards from its last stage to its start. */
#include "net/custody/export_file.h"
#include "net/custody/ops.h"
#include "net/custody/task.h"

static void on_written(struct task *task) {
    task_finish(task, task->has_read);
}

static void read_and_sign(struct task *task) {
    struct admin_call *call = task->call;
    const struct config *config = task->hub->config;
    task->has_read =
        past_read(config_database(config), task->character, &task->past, &call->error) &&
        export_write(&call->result, config, &task->past, &call->error);
}

static void on_saved(struct task *task) {
    task_work(task, read_and_sign, on_written);
}

static void on_held(struct task *task) {
    struct character *character = account_find_character(task->account, task->character);
    if (character && character->actor->present) vault_save(task->hub->realm.vault, character);
    task_await_commit(task, on_saved);
}

static void begin(struct task *task) {
    task_hold_owner(task, on_held);
}

void start_export(struct admin_call *call, const void *given) {
    task_queue(task_new(call, ((const struct holder *)given)->actor), begin);
}
