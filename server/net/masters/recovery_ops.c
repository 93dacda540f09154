/* Getting an account back to its owner. */
#include "net/admin.h"
#include "net/logins/login.h"
#include "net/masters/sanctions.h"
#include "net/names.h"

enum { MADE_PASSWORD_BYTES = 12 };

struct recovery_arguments {
    struct holder holder;
    const char *password;
    bool device, subject;
    struct password_job *hashing; /* no field: it is kept here between the stages */
};

static struct recovery_arguments *arguments_of(struct admin_call *call) {
    return (void *)call->request.arguments;
}

static bool revoke_access(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)actor;
    const struct recovery_arguments *arguments = arguments_of(call);
    const struct credentials *own = &account->credentials;
    if (arguments->subject && !own->name && (arguments->device || !own->device_hash))
        return refuse(&call->error, ERROR_WRONG_STATE,
                      "this account has no password, so that would leave no way into it");
    if (arguments->subject) account_forget_subject(call->hub->realm.vault, account);
    if (!login_revoke(call->hub, account, NULL, arguments->device, &call->error)) return false;
    sanctions_expel_visitors(call->hub, account);
    return true;
}

static bool set_password(struct admin_call *call, struct account *account, struct actor *actor) {
    if (!account->credentials.name)
        return refuse(&call->error, ERROR_WRONG_STATE,
                      "this account is not registered, so it has no password");
    account_set_password(call->hub->realm.vault, account, call->password_hash);
    write_text(&call->result, "name", account->credentials.name);
    if (call->made_password) write_text(&call->result, "password", call->made_password);
    return revoke_access(call, account, actor);
}

static void on_hashed(void *context) {
    struct admin_call *call = context;
    const struct password_job *job = arguments_of(call)->hashing;
    if (!hub_check_running(call->hub, &call->error) || !password_check_hashed(job, &call->error)) {
        admin_finish(call, false, 0);
        return;
    }
    call->password_hash = job->hash;
    if (!arguments_of(call)->password) call->made_password = job->password;
    admin_start_on_holder(call, arguments_of(call));
}

static void start_password(struct admin_call *call, const void *given) {
    if (call->password_hash) {
        admin_start_on_holder(call, given);
        return;
    }
    const char *password = ((const struct recovery_arguments *)given)->password;
    struct password_job *job = arena_new(&call->arena, 1, sizeof *job);
    *job =
        (struct password_job){.password = password ? text_normalize(&call->arena, password)
                                                   : secret_make(&call->arena, MADE_PASSWORD_BYTES),
                              .done = on_hashed,
                              .context = call};
    arguments_of(call)->hashing = job;
    if (!passwords_submit(&call->hub->passwords, job, &call->error)) admin_finish(call, false, 0);
}

#define WAY_IN_FIELDS \
    {AT(recovery_arguments, device), FIELD_BOOL, "Its guest device no longer opens it either."}, { \
        AT(recovery_arguments, subject), FIELD_BOOL, "It is unlinked from its tokens' `sub`." \
    }

const struct admin_op recovery_ops[] = {
    {.op = {"account.revoke", "Ends all an account's sessions, and closes its connections.",
            .arguments = FIELDS(HOLDER_FIELDS, WAY_IN_FIELDS)},
     .start = admin_start_on_holder,
     .act = revoke_access},
    {.op = {"account.password", "Resets a registered account's password, and revokes it.",
            .arguments =
                FIELDS(HOLDER_FIELDS,
                       {AT(recovery_arguments, password), FIELD_TEXT, "By default, a random one.",
                        .min = PASSWORD_CHARACTERS_MIN, .max = SECRET_CHARACTERS_MAX},
                       WAY_IN_FIELDS),
            .result = FIELDS({RESULT("name"), FIELD_TEXT, "The account's.", .required = true},
                             {RESULT("password"), FIELD_TEXT, "If it was made up."})},
     .start = start_password,
     .act = set_password},
    {.start = NULL},
};
