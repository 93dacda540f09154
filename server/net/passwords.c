#include "net/passwords.h"

static void run_on_pool(uv_work_t *work) {
    struct password_job *job = work->data;
    const size_t length = strlen(job->password);
    if (job->verifies && *job->hash) {
        job->ok = crypto_pwhash_str_verify(job->hash, job->password, length) == 0;
        return;
    }
    const int failure =
        crypto_pwhash_str_alg(job->hash, job->password, length, crypto_pwhash_OPSLIMIT_INTERACTIVE,
                              crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13);
    job->ok = !failure && !job->verifies;
}

static void start_next(struct passwords *passwords);

static void finish_on_loop(uv_work_t *work, int status) {
    (void)status;
    struct password_job *job = work->data;
    job->passwords->running--;
    start_next(job->passwords);
    job->done(job->context);
}

static void start_next(struct passwords *passwords) {
    if (!passwords->waiting.count || passwords->running == HASHES_AT_ONCE) return;
    struct password_job *job = passwords->waiting.at[0];
    array_remove(&passwords->waiting, 0);
    passwords->running++;
    job->work.data = job;
    uv_queue_work(passwords->loop, &job->work, run_on_pool, finish_on_loop);
}

bool passwords_submit(struct passwords *passwords, struct password_job *job, struct error *error) {
    if (passwords->waiting.count == HASHES_WAITING_MAX)
        return refuse(error, ERROR_RATE_LIMITED, "too many logins are waiting; try again shortly");
    job->passwords = passwords;
    array_push(&passwords->waiting, job);
    start_next(passwords);
    return true;
}

void passwords_withdraw(struct passwords *passwords, struct password_job *job) {
    const uint32_t count = passwords->waiting.count;
    array_remove_value(&passwords->waiting, job);
    if (passwords->waiting.count < count) job->done(job->context);
}

void passwords_cancel_waiting(struct passwords *passwords) {
    while (passwords->waiting.count) {
        struct password_job *job = passwords->waiting.at[--passwords->waiting.count];
        job->done(job->context);
    }
}

bool password_check_hashed(const struct password_job *job, struct error *error) {
    return job->ok ||
           refuse(error, ERROR_RATE_LIMITED, "the server is short of memory; try again shortly");
}
