/* Argon2id, off the loop. One hash takes 64 MiB, so only a few run at once. */
#pragma once

#include <sodium.h>
#include <uv.h>

#include "base/array.h"
#include "base/error.h"

enum { HASHES_AT_ONCE = 2, HASHES_WAITING_MAX = 256 };

struct password_job {
    const char *password;
    bool verifies; /* against `hash`; an empty one takes as long, and never matches */
    char hash[crypto_pwhash_STRBYTES];
    bool ok; /* it matched, or `hash` was made */
    void (*done)(void *context);
    void *context;

    struct passwords *passwords;
    uv_work_t work;
};

struct passwords {
    uv_loop_t *loop;
    uint32_t running;
    ARRAY(struct password_job *) waiting;
};

/* The job stays the caller's, and must last until `done`. Refuses when too many wait. */
bool passwords_submit(struct passwords *passwords, struct password_job *job, struct error *error);
/* For a job that was to make a hash. */
bool password_check_hashed(const struct password_job *job, struct error *error);
/* If it is waiting, it comes back at once, not ok. */
void passwords_withdraw(struct passwords *passwords, struct password_job *job);
/* Each comes back at once, not ok. */
void passwords_cancel_waiting(struct passwords *passwords);
