/* Saying hello and logging in. Each op reads downwards from its last stage to its handler. */
#include <inttypes.h>

#include "base/version.h"
#include "net/dispatch.h"
#include "net/names.h"

enum {
    SECRET_CHARACTERS_MAX = 1024,
    DEVICE_CHARACTERS_MIN = 16,
    PASSWORD_CHARACTERS_MIN = 8,
    TOKEN_RANDOM_BYTES = 32,
    DAY_MS = 24 * 60 * 60 * 1000
};

struct hello {
    int64_t protocol;
    const json_t *build;
};

static bool handle_hello(struct call *call, const void *given) {
    const struct hello *hello = given;
    if (hello->protocol != PROTOCOL_VERSION)
        return refuse_with(
            call->work.error, ERROR_BAD_REQUEST,
            DETAILS(TEXT_DETAIL("field", "protocol"), NUMBER_DETAIL("supported", PROTOCOL_VERSION)),
            "this server speaks protocol %d, not %" PRId64, PROTOCOL_VERSION, hello->protocol);
    if (hello->build && !json_is_number(hello->build) && !json_is_string(hello->build))
        return refuse_with(call->work.error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("field", "build")),
                           "'build' must be a number or text");
    write_integer(call->work.result, "protocol", PROTOCOL_VERSION);
    write_text(call->work.result, "server", "questd " QUESTD_VERSION);
    write_text(call->work.result, "catalog", hub_catalog(call->hub)->hash);
    return true;
}

static const char *to_hex(struct arena *arena, const unsigned char *bytes, size_t length) {
    return sodium_bin2hex(arena_new(arena, 2 * length + 1, 1), 2 * length + 1, bytes, length);
}

/* These secrets are long and random, and must be looked up, so a fast hash with no salt is right.
 */
static const char *hash_secret(struct arena *arena, const char *secret) {
    unsigned char hash[SECRET_HASH_BYTES / 2];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret, strlen(secret), NULL, 0);
    return to_hex(arena, hash, sizeof hash);
}

static void fail(struct errand *errand, enum error_code code, const char *message) {
    error_set(&errand->error, code, NULL, "%s", message);
    errand_finish(errand, false);
}

/* The connection takes over the caller's hold on the account, unless it has one. */
static void log_in(struct errand *errand, struct account *account) {
    struct hub *hub = errand->hub;
    if (!errand->session) {
        unsigned char random[TOKEN_RANDOM_BYTES];
        randombytes_buf(random, sizeof random);
        errand->session = to_hex(&errand->arena, random, sizeof random);
        account_add_session(hub->realm.vault, account, hash_secret(&errand->arena, errand->session),
                            world_wall_ms(hub->realm.world) +
                                hub->config->live.session_days * DAY_MS);
    }
    errand->connection->account = account;
    write_id(&errand->result, "account", account->id);
    write_text(&errand->result, "session", errand->session);
    errand_finish(errand, true);
}

#define UNKNOWN_SESSION "this session has expired, or never existed; log in again"

static void on_account_held(void *context, struct account *account, const struct error *failure) {
    struct errand *errand = context;
    struct vault *vault = errand->hub->realm.vault;
    if (!errand_goes_on(errand, failure)) {
        if (account) vault_release(vault, account);
    } else if (errand->session && !account_has_session(vault, account, errand->secret_hash)) {
        vault_release(vault, account);
        fail(errand, ERROR_NOT_AUTHENTICATED, UNKNOWN_SESSION);
    } else {
        log_in(errand, account);
    }
}

static bool check_not_logged_in(const struct call *call) {
    return !call->connection->account ||
           refuse(call->work.error, ERROR_WRONG_STATE, "you are logged in already");
}

static bool check_login_rate(const struct call *call) {
    const int64_t limit = call->hub->config->live.logins_per_minute;
    return allowance_take(&call->connection->address->logins, limit, LOGIN_PERIOD_MS,
                          hub_clock_ms(call->hub)) ||
           refuse_with(call->work.error, ERROR_RATE_LIMITED,
                       DETAILS(NUMBER_DETAIL("per_minute", limit)),
                       "over %" PRId64 " logins a minute from your address", limit);
}

struct secret {
    const char *text;
};

static void on_device_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    struct vault *vault = errand->hub->realm.vault;
    if (!errand_goes_on(errand, failure)) return;
    if (found)
        vault_hold(vault, (uint64_t)((const struct account_record *)found)->account,
                   on_account_held, errand);
    else log_in(errand, vault_create_account(vault, errand->secret_hash));
}

static bool handle_guest(struct call *call, const void *given) {
    if (!check_not_logged_in(call) || !check_login_rate(call)) return false;
    struct errand *errand = errand_start(call);
    errand->secret_hash = hash_secret(&errand->arena, ((const struct secret *)given)->text);
    vault_find(call->hub->realm.vault, LOOKUP_DEVICE, errand->secret_hash, on_device_found, errand);
    return true;
}

static void on_session_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, failure)) return;
    if (found)
        vault_hold(errand->hub->realm.vault,
                   (uint64_t)((const struct session_record *)found)->account, on_account_held,
                   errand);
    else fail(errand, ERROR_NOT_AUTHENTICATED, UNKNOWN_SESSION);
}

static bool handle_resume(struct call *call, const void *given) {
    if (!check_not_logged_in(call)) return false;
    struct errand *errand = errand_start(call);
    errand->session = ((const struct secret *)given)->text;
    errand->secret_hash = hash_secret(&errand->arena, errand->session);
    vault_find(call->hub->realm.vault, LOOKUP_SESSION, errand->secret_hash, on_session_found,
               errand);
    return true;
}

struct name_and_password {
    const char *name, *password;
};

static struct errand *start_with_credentials(struct call *call,
                                             const struct name_and_password *credentials,
                                             void (*hashed)(void *context)) {
    const char *folded_name = name_fold(&call->hub->arena, credentials->name, call->work.error);
    if (!folded_name || !check_login_rate(call)) return NULL;
    struct errand *errand = errand_start(call);
    errand->folded_name = folded_name;
    errand->password =
        (struct password_job){.password = text_normalize(&errand->arena, credentials->password),
                              .done = hashed,
                              .context = errand};
    return errand;
}

static void start_hashing(struct errand *errand) {
    if (!passwords_submit(&errand->hub->passwords, &errand->password, &errand->error))
        errand_finish(errand, false);
}

static void on_password_verified(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    if (errand->password.ok)
        vault_hold(errand->hub->realm.vault, errand->account, on_account_held, errand);
    else fail(errand, ERROR_NOT_AUTHENTICATED, "wrong name or password");
}

static void on_login_name_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    const struct account_record *record = found;
    if (!errand_goes_on(errand, failure)) return;
    errand->password.verifies = true;
    if (record && record->password_hash) {
        errand->account = (uint64_t)record->account;
        snprintf(errand->password.hash, sizeof errand->password.hash, "%s", record->password_hash);
    }
    start_hashing(errand);
}

static bool handle_login(struct call *call, const void *given) {
    struct errand *errand = check_not_logged_in(call)
                                ? start_with_credentials(call, given, on_password_verified)
                                : NULL;
    if (errand)
        vault_find(call->hub->realm.vault, LOOKUP_ACCOUNT_NAME, errand->folded_name,
                   on_login_name_found, errand);
    return errand != NULL;
}

static bool check_not_registered(const struct connection *connection, struct error *error) {
    return !connection->account || !connection->account->credentials.name ||
           refuse(error, ERROR_WRONG_STATE, "this account is registered already");
}

/* The name is looked for twice: before the hash, to spare it, and after, when it can be taken at
 * once. */
static void on_new_name_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    struct vault *vault = errand->hub->realm.vault;
    if (!errand_goes_on(errand, failure)) return;
    if (found)
        error_set(&errand->error, ERROR_WRONG_STATE,
                  DETAILS(TEXT_DETAIL("field", "name"), TEXT_DETAIL("reason", "taken")),
                  "that name is taken");
    if (found || !check_not_registered(errand->connection, &errand->error)) {
        errand_finish(errand, false);
    } else if (!errand->password.ok) {
        start_hashing(errand);
    } else {
        struct account *account = errand->connection->account ? errand->connection->account
                                                              : vault_create_account(vault, NULL);
        account_register(vault, account,
                         ((const struct name_and_password *)errand->request.arguments)->name,
                         errand->folded_name, errand->password.hash);
        log_in(errand, account);
    }
}

static void on_password_hashed(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    if (errand->password.ok)
        vault_find(errand->hub->realm.vault, LOOKUP_ACCOUNT_NAME, errand->folded_name,
                   on_new_name_found, errand);
    else fail(errand, ERROR_RATE_LIMITED, "the server is short of memory; try again shortly");
}

static bool handle_register(struct call *call, const void *given) {
    struct errand *errand = check_not_registered(call->connection, call->work.error)
                                ? start_with_credentials(call, given, on_password_hashed)
                                : NULL;
    if (errand)
        vault_find(call->hub->realm.vault, LOOKUP_ACCOUNT_NAME, errand->folded_name,
                   on_new_name_found, errand);
    return errand != NULL;
}

static const struct field login_result[] = {
    {RESULT("account"), FIELD_ID, "The account.", .required = true},
    {RESULT("session"), FIELD_TEXT, "A secret for `auth.resume`.", .required = true},
    {0},
};

#define NAME_FIELD \
    { \
        AT(name_and_password, name), FIELD_TEXT, "In any script. Letter case does not count.", \
            .required = true, .min = 1, .max = ACCOUNT_NAME_CHARACTERS_MAX \
    }

const struct session_op auth_ops[] = {
    {.op = {"hello", "Checks that client and server agree. It is optional.",
            .arguments =
                FIELDS({AT(hello, protocol), FIELD_WHOLE, "1.", .required = true},
                       {AT(hello, build), FIELD_JSON, "Your client's version: a number or text."}),
            .result =
                FIELDS({RESULT("protocol"), FIELD_WHOLE, "1.", .required = true},
                       {RESULT("server"), FIELD_TEXT, "Its name and version.", .required = true},
                       {RESULT("catalog"), FIELD_TEXT, "The `hash` of what `GET /catalog` gives.",
                        .required = true})},
     .handle = handle_hello,
     .while_stalled = true},
    {.op = {"auth.guest", "Logs in to the account of a device, making one if it is new.",
            .arguments = FIELDS({NAMED("device", secret, text), FIELD_TEXT,
                                 "A random secret that the client keeps.", .required = true,
                                 .min = DEVICE_CHARACTERS_MIN, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_guest},
    {.op = {"auth.register",
            "Makes an account and logs in. A guest who registers keeps the account, and the device "
            "still opens it. A name that is taken gets `wrong_state`.",
            .arguments =
                FIELDS(NAME_FIELD, {AT(name_and_password, password), FIELD_TEXT,
                                    "Stored as an Argon2id hash.", .required = true,
                                    .min = PASSWORD_CHARACTERS_MIN, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_register},
    {.op = {"auth.login", "Logs in by name and password.",
            .arguments =
                FIELDS(NAME_FIELD, {AT(name_and_password, password), FIELD_TEXT, "As registered.",
                                    .required = true, .min = 1, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_login},
    {.op = {"auth.resume",
            "Logs in with a session, which outlives a restart. An account keeps its latest 32.",
            .arguments =
                FIELDS({NAMED("session", secret, text), FIELD_TEXT, "From an earlier login.",
                        .required = true, .min = 1, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_resume},
    {.handle = NULL},
};
