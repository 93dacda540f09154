#include <inttypes.h>

#include "net/custody/ops.h"
#include "net/custody/task.h"
#include "net/names.h"
#include "save/rewriting.h"

static bool give_name(const struct task *task) {
    struct admin_call *call = task->call;
    struct realm *realm = &task->hub->realm;
    struct character *character = account_find_character(task->account, task->character);
    if (!realm_check_key(realm, task->account, &call->work, true)) return false;
    if (call->work.is_repeat) return true;
    if (!character)
        return refuse(&call->error, ERROR_NOT_FOUND, "there is no character %" PRIu64,
                      task->character);
    if (task->name_is_taken)
        return refuse_with(&call->error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("field", "name"), TEXT_DETAIL("reason", "taken")),
                           "that name is taken");

    character_rename(realm->vault, character, task->name, task->folded_name);
    realm_settle(realm);
    realm_remember_key(realm, task->account, &call->work);
    return true;
}

static void on_name_found(struct task *task) {
    task_finish(task, give_name(task));
}

static void on_held(struct task *task) {
    task_find_name(task, on_name_found);
}

void start_rename(struct admin_call *call, const void *given) {
    const struct rename_arguments *arguments = given;
    struct task *task = task_new(call, arguments->character);
    task->name = arguments->name;
    task->folded_name = name_fold(&call->arena, arguments->name, &call->error);
    if (task->folded_name) task_hold_owner(task, on_held);
    else task_finish(task, false);
}
