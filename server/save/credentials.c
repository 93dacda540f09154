#include "save/credentials.h"

#include <stdio.h>

#include "base/text.h"
#include "save/vault.h"

static void replace(char **text, const char *with) {
    free(*text);
    *text = with ? memory_copy_text(with) : NULL;
}

static void put_own_row(struct vault *vault, struct account *account) {
    const struct credentials *own = &account->credentials;
    vault_put(vault, account, TABLE_ACCOUNTS,
              &(struct account_record){(int64_t)account->id, account->created_ms, own->name,
                                       own->folded_name, own->password_hash, own->device_hash});
}

void account_register(struct vault *vault, struct account *account, const char *name,
                      const char *folded_name, const char *password_hash) {
    replace(&account->credentials.name, name);
    replace(&account->credentials.folded_name, folded_name);
    account_set_password(vault, account, password_hash);
}

void account_set_password(struct vault *vault, struct account *account, const char *password_hash) {
    replace(&account->credentials.password_hash, password_hash);
    put_own_row(vault, account);
}

void account_set_device(struct vault *vault, struct account *account, const char *device_hash) {
    replace(&account->credentials.device_hash, device_hash);
    put_own_row(vault, account);
}

void account_set_subject(struct vault *vault, struct account *account, const char *subject) {
    replace(&account->credentials.subject, subject);
    vault_put(vault, account, TABLE_IDENTITIES,
              &(struct identity_record){subject, (int64_t)account->id});
}

void account_forget_subject(struct vault *vault, struct account *account) {
    if (!account->credentials.subject) return;
    records_erase(&vault->pending, TABLE_IDENTITIES,
                  &(struct identity_record){.subject = account->credentials.subject});
    account->gate = vault->next_commit;
    replace(&account->credentials.subject, NULL);
}

static void keep_session(struct credentials *credentials, const struct session_record *record) {
    struct session session = {.expires_ms = record->expires_ms};
    snprintf(session.token_hash, sizeof session.token_hash, "%s", record->token_hash);
    array_reserve_one(&credentials->sessions);
    array_push(&credentials->sessions, session);
}

void account_add_session(struct vault *vault, struct account *account, const char *token_hash,
                         int64_t expires_ms) {
    if (account->credentials.sessions.count >= SESSIONS_PER_ACCOUNT_MAX) {
        const struct session *soonest = account->credentials.sessions.at;
        EACH (session, &account->credentials.sessions) {
            if (session->expires_ms < soonest->expires_ms) soonest = session;
        }
        records_erase(&vault->pending, TABLE_SESSIONS,
                      &(struct session_record){.token_hash = soonest->token_hash});
        array_remove(&account->credentials.sessions, soonest - account->credentials.sessions.at);
    }
    const struct session_record record = {token_hash, (int64_t)account->id, expires_ms};
    keep_session(&account->credentials, &record);
    vault_put(vault, account, TABLE_SESSIONS, &record);
}

bool account_has_session(const struct vault *vault, const struct account *account,
                         const char *token_hash) {
    EACH (session, &account->credentials.sessions) {
        if (text_equal(session->token_hash, token_hash))
            return session->expires_ms > world_wall_ms(vault->world);
    }
    return false;
}

uint32_t account_end_sessions(struct vault *vault, struct account *account) {
    const uint32_t count = account->credentials.sessions.count;
    EACH (session, &account->credentials.sessions)
        records_erase(&vault->pending, TABLE_SESSIONS,
                      &(struct session_record){.token_hash = session->token_hash});
    if (count) account->gate = vault->next_commit;
    account->credentials.sessions.count = 0;
    return count;
}

void credentials_read_row(struct credentials *credentials, const struct record *row) {
    if (row->table == TABLE_ACCOUNTS) {
        const struct account_record *record = row->fields;
        replace(&credentials->name, record->name);
        replace(&credentials->folded_name, record->folded_name);
        replace(&credentials->password_hash, record->password_hash);
        replace(&credentials->device_hash, record->device_hash);
    } else if (row->table == TABLE_IDENTITIES) {
        replace(&credentials->subject, ((const struct identity_record *)row->fields)->subject);
    } else if (row->table == TABLE_SESSIONS) {
        keep_session(credentials, row->fields);
    }
}

void credentials_free(struct credentials *credentials) {
    free(credentials->name);
    free(credentials->folded_name);
    free(credentials->password_hash);
    free(credentials->device_hash);
    free(credentials->subject);
    array_free(&credentials->sessions);
}
