/* Saying hello, and logging in without a password. Each op reads downwards from its last stage to
 * its handler. */
#include <inttypes.h>

#include "base/text.h"
#include "base/version.h"
#include "net/logins/jwt.h"
#include "net/logins/login.h"

enum { DEVICE_CHARACTERS_MIN = 16 };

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
    char digits[NUMBER_TEXT_BYTES];
    const char *build = json_is_number(hello->build)
                            ? format_number(digits, json_number_value(hello->build))
                            : json_string_value(hello->build);
    snprintf(call->connection->build, sizeof call->connection->build, "%s", build ? build : "");
    if (!admission_check_build(call)) return false;
    write_integer(call->work.result, "protocol", PROTOCOL_VERSION);
    write_text(call->work.result, "server", "questd " QUESTD_VERSION);
    write_text(call->work.result, "catalog", hub_catalog(call->hub)->hash);
    return true;
}

struct secret {
    const char *text;
};

/* Once the change is on disk, the same secret makes a new account. */
static bool check_still(struct errand *errand, const char *saved, const char *given) {
    return (saved && text_equal(saved, given)) ||
           refuse(&errand->error, ERROR_RATE_LIMITED, "this account has just changed; try again");
}

static bool device_opens(struct errand *errand, const struct account *account) {
    return check_still(errand, account->credentials.device_hash, errand->secret_hash);
}

static void on_device_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    const struct account_record *record = found;
    if (!errand_goes_on(errand, failure)) return;
    if (record) login_to(errand, (uint64_t)record->account, device_opens);
    else login_finish(errand, login_create_account(errand, errand->secret_hash));
}

static bool handle_guest(struct call *call, const void *given) {
    if (!login_check_not_yet(call) || !admission_check_build(call) || !login_check_rate(call))
        return false;
    struct errand *errand = errand_start(call);
    errand->secret_hash = secret_hash(&errand->arena, ((const struct secret *)given)->text);
    vault_find_to_take(call->hub->realm.vault, LOOKUP_DEVICE, errand->secret_hash, on_device_found,
                       errand);
    return true;
}

static bool session_opens(struct errand *errand, const struct account *account) {
    return (account &&
            account_has_session(errand->hub->realm.vault, account, errand->secret_hash)) ||
           refuse(&errand->error, ERROR_NOT_AUTHENTICATED,
                  "this session has expired, or never existed; log in again");
}

static void on_session_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    const struct session_record *record = found;
    if (!errand_goes_on(errand, failure)) return;
    if (record) login_to(errand, (uint64_t)record->account, session_opens);
    else errand_finish(errand, session_opens(errand, NULL));
}

static bool handle_resume(struct call *call, const void *given) {
    if (!login_check_not_yet(call) || !admission_check_build(call)) return false;
    struct errand *errand = errand_start(call);
    errand->session = ((const struct secret *)given)->text;
    errand->secret_hash = secret_hash(&errand->arena, errand->session);
    vault_find(call->hub->realm.vault, LOOKUP_SESSION, errand->secret_hash, on_session_found,
               errand);
    return true;
}

static bool subject_opens(struct errand *errand, const struct account *account) {
    return check_still(errand, account->credentials.subject, errand->subject);
}

static bool check_may_link(struct errand *errand, const struct account *account, bool is_taken) {
    if (account->credentials.subject)
        return text_equal(account->credentials.subject, errand->subject) ||
               refuse(&errand->error, ERROR_WRONG_STATE, "this account is linked already");
    return !is_taken ||
           refuse_with(&errand->error, ERROR_WRONG_STATE,
                       DETAILS(TEXT_DETAIL("field", "token"), TEXT_DETAIL("reason", "taken")),
                       "that player has another account; log in to it on a new connection");
}

static void on_subject_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    const struct identity_record *record = found;
    if (!errand_goes_on(errand, failure)) return;
    struct account *account = errand->connection->account;
    if (!account && record) {
        login_to(errand, (uint64_t)record->account, subject_opens);
    } else if (account && !check_may_link(errand, account, record != NULL)) {
        errand_finish(errand, false);
    } else {
        if (!account) account = login_create_account(errand, NULL);
        account_set_subject(errand->hub->realm.vault, account, errand->subject);
        login_finish(errand, account);
    }
}

static bool handle_token(struct call *call, const void *given) {
    if (!admission_check_build(call) || !login_check_rate(call)) return false;
    const char *subject = jwt_subject(call->hub->jwt_keys, call->hub->config, &call->hub->arena,
                                      ((const struct secret *)given)->text, call->work.error);
    if (!subject) return false;
    struct errand *errand = errand_start(call);
    errand->subject = subject;
    vault_find_to_take(call->hub->realm.vault, LOOKUP_SUBJECT, subject, on_subject_found, errand);
    return true;
}

struct revoke_arguments {
    bool device;
};

static bool handle_revoke(struct call *call, const void *given) {
    struct connection *connection = call->connection;
    if (!login_revoke(call->hub, connection->account, connection,
                      ((const struct revoke_arguments *)given)->device, call->work.error))
        return false;
    login_write_session(connection, NULL, call->work.result);
    return true;
}

const struct session_op auth_ops[] = {
    {.op = {"hello",
            "Checks that client and server agree. It is optional, unless the operator has set a "
            "lowest build.",
            .arguments =
                FIELDS({AT(hello, protocol), FIELD_WHOLE, "1.", .required = true},
                       {AT(hello, build), FIELD_JSON,
                        "Your client's version: a whole number, or text such as `1.4.2`."}),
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
    {.op = {"auth.resume",
            "Logs in with a session, which outlives a restart. An account keeps its latest 32.",
            .arguments =
                FIELDS({NAMED("session", secret, text), FIELD_TEXT, "From an earlier login.",
                        .required = true, .min = 1, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_resume},
    {.op = {"auth.token",
            "Logs in with a JWT from the studio's backend, to the account of its `sub`, making one "
            "if that is new. Sent while logged in, it links this account to that `sub`; one that "
            "has another account gets `wrong_state`.",
            .arguments = FIELDS({NAMED("token", secret, text), FIELD_TEXT, "With `sub` and `exp`.",
                                 .required = true, .min = 1, .max = JWT_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_token,
     .links = true},
    {.op = {"auth.revoke",
            "Ends all the account's sessions, closes its other connections with 4002, and gives "
            "this one a new session.",
            .arguments = FIELDS({AT(revoke_arguments, device), FIELD_BOOL,
                                 "The device that it had as a guest no longer opens it."}),
            .result = login_result},
     .handle = handle_revoke,
     .needs = NEEDS_ACCOUNT},
    {.handle = NULL},
};
