/* An admin call that takes several stages. Each stage ends by naming the next, or by finishing. A
 * stage runs only while the game does, and while the task's account, if it has one, exists. */
#pragma once

#include "db/past.h"
#include "net/admin.h"

enum { TASKS_WAITING_MAX = 256 };

struct task;
typedef void task_stage(struct task *task);

struct task {
    struct admin_call *call;
    struct hub *hub;
    struct account *account; /* held until the task finishes */
    actor_id character;
    bool bars_entry;    /* that character cannot enter, or be deleted */
    bool name_is_taken; /* by another character */

    /* What is read off the loop. */
    int64_t before_ms; /* which backup */
    bool has_read;
    struct error read_error;
    struct past past;
    struct transfers transfers;
    const char *backup, *name, *folded_name;

    task_stage *work, *next;
    uint64_t gate; /* 0 unless it waits for that commit */
    uv_work_t request;
};

struct task *task_new(struct admin_call *call, actor_id character);
/* Those that read files take turns. Only a queued task may use the next two functions. */
void task_queue(struct task *task, task_stage *first);
/* `work` runs on another thread, and may touch only the task, its call and the config. */
void task_work(struct task *task, task_stage *work, task_stage *next);
/* Until all that has been changed so far is on disk. */
void task_await_commit(struct task *task, task_stage *next);

/* Holds the character's account. If there is no such character, it holds the account of its past,
 * if that has been read; otherwise it fails. */
void task_hold_owner(struct task *task, task_stage *next);
void task_hold(struct task *task, uint64_t account, task_stage *next);
/* Sets `name_is_taken` for `folded_name`. If that is free, the next stage can take it. */
void task_find_name(struct task *task, task_stage *next);

/* Answers once its changes are on disk, and frees the task. */
void task_finish(struct task *task, bool ok);
