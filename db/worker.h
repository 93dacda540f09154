/* The store's thread. Jobs run, and come back, in the order in which they were submitted, so a read
 * sees every commit that was submitted before it. */
#pragma once

#include "db/store.h"

enum job_kind {
    JOB_COMMIT,
    JOB_FIND,
    JOB_SEARCH,
    JOB_CLAIM,
    JOB_READ, /* an account's rows */
    JOB_LOAD, /* both */
    JOB_RELEASE,
    JOB_RESERVE_IDS,
    JOB_SWEEP,
    JOB_HISTORY,
    JOB_FLOWS,
    JOB_FOLD
};

struct job {
    enum job_kind kind;
    /* The commit, the account or the item. A count of ids becomes the first of them, and a fold
     * leaves how many entries it took. A find with a number reserves its key with that ticket. */
    uint64_t number;
    int64_t wall_ms;
    /* Where a history or a search starts, the first day of the flows, or the time from which a
     * sweep keeps the audit log. */
    int64_t from;
    enum lookup lookup;
    enum search search;
    const char *key;
    struct records records; /* what to commit, or what was read */
    bool ok;
    struct error error;
    struct job *next;
};

/* `wake`, which may be NULL, is called on the worker's thread when a job is done. */
struct worker *worker_start(struct store *store, void (*wake)(void *context), void *context);
/* Waits for the job in hand. The rest come back as failed. The store is the caller's again. */
void worker_stop(struct worker *worker);
void worker_free(struct worker *worker);

/* The job is the worker's until it comes back; its records may be read meanwhile if it is a commit.
 * A commit, a claim or a reservation of ids that fails is tried again until it succeeds, and holds
 * up the rest. */
void worker_submit(struct worker *worker, struct job *job);
/* The next job that is done, or NULL if there is none within `wait_ms`. */
struct job *worker_take(struct worker *worker, int wait_ms);
bool worker_is_failing(const struct worker *worker);
/* How long the commit that is not done yet has been with it; -1 if there is none. One that is done
 * does not count, so a caller who is slow to take it does not pass for a slow disk. */
int64_t worker_commit_age_ms(const struct worker *worker);
