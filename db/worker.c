#include "db/worker.h"

#include <stdatomic.h>
#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"

enum { RETRY_MS = 250 };

struct queue {
    struct job *first, *last;
    pthread_cond_t changed;
};

struct worker {
    struct store *store;
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    struct queue waiting, done;
    atomic_bool stopping, failing, has_done;
    _Atomic int64_t commit_since_ms; /* 0 while there is none */
};

static void push(struct queue *queue, struct job *job) {
    job->next = NULL;
    if (queue->first) queue->last->next = job;
    else queue->first = job;
    queue->last = job;
}

static struct job *pop(struct queue *queue) {
    struct job *job = queue->first;
    if (job) queue->first = job->next;
    return job;
}

static bool load(struct store *store, struct job *job) {
    if (!store->ops->claim(store, job->number, &job->error)) return false;
    if (store->ops->load(store, job->number, &job->records, &job->error)) return true;
    store->ops->release(store, job->number);
    return false;
}

static bool attempt(struct store *store, struct job *job) {
    uint64_t first = 0;
    switch (job->kind) {
    case JOB_COMMIT:
        return store->ops->commit(store, (struct commit){job->number, job->wall_ms, &job->records},
                                  &job->error);
    case JOB_FIND:
        if (job->number)
            return store->ops->reserve_key(store, job->lookup, job->key, job->number, &job->records,
                                           &job->error);
        return store->ops->find(store, job->lookup, job->key, &job->records, &job->error);
    case JOB_SEARCH:
        return store->ops->search(store, job->search, job->key, job->from, &job->records,
                                  &job->error);
    case JOB_CLAIM: return store->ops->claim(store, job->number, &job->error);
    case JOB_READ: return store->ops->load(store, job->number, &job->records, &job->error);
    case JOB_LOAD: return load(store, job);
    case JOB_SWEEP: return store->ops->sweep(store, job->wall_ms, job->from, &job->error);
    case JOB_HISTORY:
        return store->ops->history(store, job->number, job->from, &job->records, &job->error);
    case JOB_FLOWS: return store->ops->flows(store, job->from, &job->records, &job->error);
    case JOB_FOLD: return store->ops->fold(store, job->wall_ms, &job->number, &job->error);
    case JOB_RELEASE: store->ops->release(store, job->number); return true;
    default:
        if (!store->ops->reserve_ids(store, job->number, &first, &job->error)) return false;
        job->number = first;
        return true;
    }
}

static void perform(struct worker *worker, struct job *job) {
    const bool insists =
        job->kind == JOB_COMMIT || job->kind == JOB_CLAIM || job->kind == JOB_RESERVE_IDS;
    error_set(&job->error, ERROR_STORAGE_UNAVAILABLE, NULL, "the server is stopping");
    while (!worker->stopping && !(job->ok = attempt(worker->store, job)) && insists) {
        if (!atomic_exchange(&worker->failing, true))
            log_error("cannot save: %s; the game stands still until it can", job->error.message);
        const struct timespec next_try = thread_deadline(RETRY_MS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next_try, NULL);
    }
    if (job->ok && atomic_exchange(&worker->failing, false)) log_info("saving works again");
}

static struct job *await_job(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (!worker->waiting.first && !worker->stopping)
        pthread_cond_wait(&worker->waiting.changed, &worker->lock);
    struct job *job = pop(&worker->waiting);
    pthread_mutex_unlock(&worker->lock);
    return job;
}

static void *work(void *argument) {
    struct worker *worker = argument;
    for (struct job *job = NULL; (job = await_job(worker));) {
        perform(worker, job);
        if (job->kind == JOB_COMMIT) worker->commit_since_ms = 0;
        pthread_mutex_lock(&worker->lock);
        push(&worker->done, job);
        worker->has_done = true;
        pthread_mutex_unlock(&worker->lock);
        pthread_cond_signal(&worker->done.changed);
        if (worker->wake) worker->wake(worker->context);
    }
    return NULL;
}

struct worker *worker_start(struct store *store, void (*wake)(void *context), void *context) {
    struct worker *worker = memory_new(1, sizeof *worker);
    *worker = (struct worker){.store = store,
                              .wake = wake,
                              .context = context,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .waiting.changed = PTHREAD_COND_INITIALIZER,
                              .done.changed = PTHREAD_COND_INITIALIZER};
    thread_start(&worker->thread, work, worker, "the store's");
    return worker;
}

void worker_stop(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->waiting.changed);
    pthread_join(worker->thread, NULL);
}

void worker_free(struct worker *worker) {
    free(worker);
}

void worker_submit(struct worker *worker, struct job *job) {
    if (job->kind == JOB_COMMIT) worker->commit_since_ms = monotonic_clock_ms();
    pthread_mutex_lock(&worker->lock);
    push(&worker->waiting, job);
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->waiting.changed);
}

struct job *worker_take(struct worker *worker, int wait_ms) {
    if (!wait_ms && !worker->has_done) return NULL;
    const struct timespec deadline = thread_deadline(wait_ms);
    pthread_mutex_lock(&worker->lock);
    for (int timed_out = 0; !worker->done.first && !timed_out;)
        timed_out = pthread_cond_clockwait(&worker->done.changed, &worker->lock, CLOCK_MONOTONIC,
                                           &deadline);
    struct job *job = pop(&worker->done);
    worker->has_done = worker->done.first != NULL;
    pthread_mutex_unlock(&worker->lock);
    return job;
}

int64_t worker_commit_age_ms(const struct worker *worker) {
    const int64_t since_ms = worker->commit_since_ms;
    return since_ms ? monotonic_clock_ms() - since_ms : -1;
}

bool worker_is_failing(const struct worker *worker) {
    return worker->failing;
}
