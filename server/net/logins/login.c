#include "net/logins/login.h"

#include <inttypes.h>

#include "net/masters/notices.h"
#include "net/masters/sanctions.h"
#include "net/nodes/visits.h"
#include "save/items.h"

enum { SESSION_RANDOM_BYTES = 32 };

const struct field login_result[] = {
    {RESULT("account"), FIELD_ID, "The account.", .required = true},
    {RESULT("session"), FIELD_TEXT, "A secret for `auth.resume`.", .required = true},
    {0},
};

static const char *to_hex(struct arena *arena, const unsigned char *bytes, size_t length) {
    return sodium_bin2hex(arena_new(arena, 2 * length + 1, 1), 2 * length + 1, bytes, length);
}

const char *secret_make(struct arena *arena, size_t bytes) {
    unsigned char *random = arena_new(arena, bytes, 1);
    randombytes_buf(random, bytes);
    return to_hex(arena, random, bytes);
}

/* These secrets are long and random, and must be looked up, so a fast hash with no salt is right.
 */
const char *secret_hash(struct arena *arena, const char *secret) {
    unsigned char hash[SECRET_HASH_BYTES / 2];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret, strlen(secret), NULL, 0);
    return to_hex(arena, hash, sizeof hash);
}

bool login_check_not_yet(const struct call *call) {
    return !connection_account_id(call->connection) ||
           refuse(call->work.error, ERROR_WRONG_STATE, "you are logged in already");
}

bool login_check_rate(const struct call *call) {
    const int64_t limit = call->hub->config->live.logins_per_minute;
    return allowance_take(&call->connection->address->logins, limit, LOGIN_PERIOD_MS,
                          hub_clock_ms(call->hub)) ||
           refuse_with(call->work.error, ERROR_RATE_LIMITED,
                       DETAILS(NUMBER_DETAIL("per_minute", limit)),
                       "over %" PRId64 " logins a minute from your address", limit);
}

struct account *login_create_account(struct errand *errand, const char *device_hash) {
    struct account *account = vault_create_account(errand->hub->realm.vault, device_hash);
    struct buffer *data = webhook_begin(errand->hub, WEBHOOK_ACCOUNT_CREATED);
    if (!data) return account;
    write_id(data, "account", account->id);
    write_text(data, "op", errand->work.op->name);
    if (errand->subject) write_text(data, "subject", errand->subject);
    webhook_finish(errand->hub);
    return account;
}

const char *login_make_session(struct arena *arena) {
    return secret_make(arena, SESSION_RANDOM_BYTES);
}

void login_add_session(struct hub *hub, struct account *account, const char *hash) {
    account_add_session(hub->realm.vault, account, hash,
                        world_wall_ms(hub->realm.world) + hub->config->live.session_days * DAY_MS);
}

void login_write_result(struct connection *connection, uint64_t account, const char *session,
                        struct buffer *out) {
    write_id(out, "account", account);
    write_text(out, "session", session);
    if (!connection->hub->cluster) return;
    struct arena arena = {0};
    if (!connection->login) connection->login = memory_new(1, sizeof *connection->login);
    connection->login->account = account;
    memcpy(connection->login->session_hash, secret_hash(&arena, session), SECRET_HASH_BYTES);
    arena_free(&arena);
}

void login_write_session(struct connection *connection, const char *session, struct buffer *out) {
    struct arena arena = {0};
    if (!session) {
        session = login_make_session(&arena);
        login_add_session(connection->hub, connection->account, secret_hash(&arena, session));
    }
    login_write_result(connection, connection->account->id, session, out);
    arena_free(&arena);
}

void login_finish(struct errand *errand, struct account *account) {
    errand->connection->account = account;
    login_write_session(errand->connection, errand->session, &errand->result);
    errand_finish(errand, true);
}

static void on_account_held(void *context, struct account *account, const struct error *failure) {
    struct errand *errand = context;
    struct vault *vault = errand->hub->realm.vault;
    const uint64_t holder = account ? 0 : cluster_holder_of(failure);
    if (!errand_goes_on(errand, holder ? NULL : failure)) {
        if (account) vault_release(vault, account);
    } else if (!account) {
        visit_log_in(errand, holder);
    } else if (errand->opens(errand, account) &&
               sanctions_check_login(errand->hub, account, &errand->error)) {
        login_finish(errand, account);
    } else {
        vault_release(vault, account);
        errand_finish(errand, false);
    }
}

void login_to(struct errand *errand, uint64_t account,
              bool (*opens)(struct errand *errand, const struct account *account)) {
    errand->account = account;
    errand->opens = opens;
    vault_hold(errand->hub->realm.vault, account, on_account_held, errand);
}

bool login_revoke(struct hub *hub, struct account *account, const struct connection *spared,
                  bool forgets_device, struct error *error) {
    if (forgets_device && !account->credentials.name && !account->credentials.subject)
        return refuse(error, ERROR_WRONG_STATE,
                      "this is a guest's account, which only its device opens");
    if (forgets_device) account_set_device(hub->realm.vault, account, NULL);
    account_end_sessions(hub->realm.vault, account);
    EACH_POINTER (connection, &hub->connections) {
        if (!connection_is_of(connection, account) || connection == spared) continue;
        notice_send(connection, (struct notice){"revoked"});
        connection_leave_world(connection);
        connection_close(connection, CLOSE_KICKED, "revoked");
    }
    return true;
}
