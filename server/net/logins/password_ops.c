/* Names and passwords. Each op reads downwards from its last stage to its handler. */
#include "base/text.h"
#include "net/logins/login.h"
#include "net/names.h"

struct name_and_password {
    const char *name, *password;
};

static void set_hashing(struct errand *errand, const char *password, void (*done)(void *context)) {
    errand->password = (struct password_job){
        .password = text_normalize(&errand->arena, password), .done = done, .context = errand};
}

static struct errand *start_with_credentials(struct call *call,
                                             const struct name_and_password *credentials,
                                             void (*hashed)(void *context)) {
    const char *folded_name = name_fold(&call->hub->arena, credentials->name, call->work.error);
    if (!folded_name || !admission_check_build(call) || !login_check_rate(call)) return NULL;
    struct errand *errand = errand_start(call);
    errand->folded_name = folded_name;
    set_hashing(errand, credentials->password, hashed);
    return errand;
}

static void start_hashing(struct errand *errand) {
    if (!passwords_submit(&errand->hub->passwords, &errand->password, &errand->error))
        errand_finish(errand, false);
}

static void start_verifying(struct errand *errand, const char *hash) {
    errand->secret_hash = arena_copy_text(&errand->arena, hash);
    errand->password.verifies = true;
    snprintf(errand->password.hash, sizeof errand->password.hash, "%s", hash);
    start_hashing(errand);
}

static bool password_opens(struct errand *errand, const struct account *account) {
    const char *hash = account ? account->credentials.password_hash : NULL;
    return (hash && text_equal(hash, errand->secret_hash)) ||
           refuse(&errand->error, ERROR_NOT_AUTHENTICATED, "wrong name or password");
}

static void on_password_verified(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    if (errand->password.ok) login_to(errand, errand->account, password_opens);
    else errand_finish(errand, password_opens(errand, NULL));
}

static void on_login_name_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    const struct account_record *record = found;
    if (!errand_goes_on(errand, failure)) return;
    errand->account = record ? (uint64_t)record->account : 0;
    start_verifying(errand, record && record->password_hash ? record->password_hash : "");
}

static bool handle_login(struct call *call, const void *given) {
    struct errand *errand = login_check_not_yet(call)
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
                                                              : login_create_account(errand, NULL);
        account_register(vault, account,
                         ((const struct name_and_password *)errand->request.arguments)->name,
                         errand->folded_name, errand->password.hash);
        login_finish(errand, account);
    }
}

static void on_password_hashed(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    if (password_check_hashed(&errand->password, &errand->error))
        vault_find_to_take(errand->hub->realm.vault, LOOKUP_ACCOUNT_NAME, errand->folded_name,
                           on_new_name_found, errand);
    else errand_finish(errand, false);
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

struct change_arguments {
    const char *password, *new_password;
    bool device;
};

static void on_new_password_hashed(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    struct account *account = errand->connection->account;
    const struct change_arguments *arguments = (const void *)errand->request.arguments;
    if (password_check_hashed(&errand->password, &errand->error) &&
        password_opens(errand, account) &&
        login_revoke(errand->hub, account, errand->connection, arguments->device, &errand->error)) {
        account_set_password(errand->hub->realm.vault, account, errand->password.hash);
        login_finish(errand, account);
    } else {
        errand_finish(errand, false);
    }
}

static void on_old_password_verified(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    const struct change_arguments *arguments = (const void *)errand->request.arguments;
    if (!errand->password.ok) {
        errand_finish(errand, refuse(&errand->error, ERROR_FORBIDDEN, "wrong password"));
        return;
    }
    set_hashing(errand, arguments->new_password, on_new_password_hashed);
    start_hashing(errand);
}

static bool handle_change(struct call *call, const void *given) {
    const char *hash = call->connection->account->credentials.password_hash;
    if (!hash)
        return refuse(call->work.error, ERROR_WRONG_STATE,
                      "this account has no password; auth.register gives it one");
    if (!login_check_rate(call)) return false;
    struct errand *errand = errand_start(call);
    set_hashing(errand, ((const struct change_arguments *)given)->password,
                on_old_password_verified);
    start_verifying(errand, hash);
    return true;
}

#define NAME_FIELD \
    { \
        AT(name_and_password, name), FIELD_TEXT, "In any script. Letter case does not count.", \
            .required = true, .min = 1, .max = ACCOUNT_NAME_CHARACTERS_MAX \
    }

const struct session_op password_ops[] = {
    {.op = {"auth.register",
            "Makes an account and logs in. A guest who registers keeps the account, and the device "
            "still opens it. A name that is taken gets `wrong_state`.",
            .arguments =
                FIELDS(NAME_FIELD, {AT(name_and_password, password), FIELD_TEXT,
                                    "Stored as an Argon2id hash.", .required = true,
                                    .min = PASSWORD_CHARACTERS_MIN, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_register,
     .links = true},
    {.op = {"auth.login", "Logs in by name and password.",
            .arguments =
                FIELDS(NAME_FIELD, {AT(name_and_password, password), FIELD_TEXT, "As registered.",
                                    .required = true, .min = 1, .max = SECRET_CHARACTERS_MAX}),
            .result = login_result},
     .handle = handle_login},
    {.op = {"auth.password", "Changes the password, and then does as `auth.revoke` does.",
            .arguments = FIELDS(
                {AT(change_arguments, password), FIELD_TEXT, "The present one.", .required = true,
                 .min = 1, .max = SECRET_CHARACTERS_MAX},
                {AT(change_arguments, new_password), FIELD_TEXT, "The new one.", .required = true,
                 .min = PASSWORD_CHARACTERS_MIN, .max = SECRET_CHARACTERS_MAX},
                {AT(change_arguments, device), FIELD_BOOL, "As for `auth.revoke`."}),
            .result = login_result},
     .handle = handle_change,
     .needs = NEEDS_ACCOUNT},
    {.handle = NULL},
};
