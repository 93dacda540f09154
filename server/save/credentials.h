/* What opens an account. Each change goes into the next commit. */
#pragma once

#include "db/records.h"

enum { SESSIONS_PER_ACCOUNT_MAX = 32, SECRET_HASH_BYTES = 65 };

struct vault;
struct account;

struct session {
    char token_hash[SECRET_HASH_BYTES];
    int64_t expires_ms;
};

/* Any text may be NULL. A registered account has the first three. */
struct credentials {
    char *name, *folded_name, *password_hash, *device_hash, *subject;
    ARRAY(struct session) sessions;
};

void account_register(struct vault *vault, struct account *account, const char *name,
                      const char *folded_name, const char *password_hash);
void account_set_password(struct vault *vault, struct account *account, const char *password_hash);
/* `device_hash` may be NULL. */
void account_set_device(struct vault *vault, struct account *account, const char *device_hash);
void account_set_subject(struct vault *vault, struct account *account, const char *subject);
void account_forget_subject(struct vault *vault, struct account *account);

/* Past the limit, the session that expires soonest ends. */
void account_add_session(struct vault *vault, struct account *account, const char *token_hash,
                         int64_t expires_ms);
bool account_has_session(const struct vault *vault, const struct account *account,
                         const char *token_hash);
/* Returns how many there were. */
uint32_t account_end_sessions(struct vault *vault, struct account *account);

/* Passes over a row of any other table. */
void credentials_read_row(struct credentials *credentials, const struct record *row);
void credentials_free(struct credentials *credentials);
