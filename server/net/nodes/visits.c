#include "net/nodes/visits.h"

#include "base/json_reader.h"
#include "base/text.h"
#include "net/logins/login.h"
#include "net/masters/sanctions.h"
#include "net/nodes/routing.h"
#include "net/nodes/waits.h"

/* Just enough of an account to check a login against. */
static struct account read_likeness(const struct records *rows) {
    struct account likeness = {0};
    EACH (row, &rows->list) {
        credentials_read_row(&likeness.credentials, row);
        standing_read_row(&likeness.standing, row);
    }
    return likeness;
}

static void free_likeness(struct account *likeness) {
    credentials_free(&likeness->credentials);
    standing_free(&likeness->standing);
}

static void read_rows(struct errand *errand, job_callback *callback) {
    vault_ask(errand->hub->realm.vault, (struct job){JOB_READ, errand->account}, callback, errand);
}

/* So that a password which was changed meanwhile opens nothing. */
static const char *fingerprint(struct arena *arena, const struct credentials *credentials) {
    const char *parts[] = {credentials->password_hash, credentials->device_hash,
                           credentials->subject};
    struct buffer all = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) write_text(&all, NULL, parts[i] ? parts[i] : "");
    const char *hash = secret_hash(arena, buffer_text(&all));
    buffer_free(&all);
    return hash;
}

static void log_in_again(struct errand *errand) {
    errand->session = NULL;
    login_to(errand, errand->account, errand->opens);
}

static void finish_login(struct errand *errand) {
    login_write_result(errand->connection, errand->account, errand->session, &errand->result);
    errand_finish(errand, true);
}

static void on_session_answer(void *context, const json_t *answer) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    if (json_is_true(json_object_get(answer, "added"))) finish_login(errand);
    else wait_then(errand, AT_NEXT_ROLL, log_in_again);
}

static void ask_for_session(struct errand *errand, const struct credentials *credentials) {
    struct buffer members = {0};
    errand->session = login_make_session(&errand->arena);
    write_id(&members, "account", errand->account);
    write_text(&members, "hash", secret_hash(&errand->arena, errand->session));
    write_text(&members, "credentials", fingerprint(&errand->arena, credentials));
    post_ask(errand->hub, errand->holder, "account.session", buffer_span(&members),
             on_session_answer, errand);
    buffer_free(&members);
}

static void on_login_rows(void *context, const struct job *job) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, job->ok ? NULL : &job->error)) return;
    struct account likeness = read_likeness(&job->records);
    if (!errand->opens(errand, &likeness) ||
        !sanctions_check_login(errand->hub, &likeness, &errand->error))
        errand_finish(errand, false);
    else if (errand->session) finish_login(errand);
    else ask_for_session(errand, &likeness.credentials);
    free_likeness(&likeness);
}

void visit_log_in(struct errand *errand, uint64_t holder) {
    errand->holder = holder;
    read_rows(errand, on_login_rows);
}

struct session_order {
    struct hub *hub;
    struct sender sender;
    char hash[SECRET_HASH_BYTES], credentials[SECRET_HASH_BYTES];
};

static void on_held_for_session(void *context, struct account *account,
                                const struct error *failure) {
    (void)failure; /* the asker looks again for who has it */
    struct session_order *order = context;
    struct arena arena = {0};
    const bool adds =
        account && text_equal(order->credentials, fingerprint(&arena, &account->credentials));
    if (adds) login_add_session(order->hub, account, order->hash);
    post_answer(order->hub, order->sender, text_span(adds ? "\"added\":true" : ""));
    if (account) vault_release(order->hub->realm.vault, account);
    arena_free(&arena);
    free(order);
}

static void read_session_order(struct hub *hub, struct sender sender, const json_t *body) {
    struct session_order order = {hub, sender};
    const uint64_t account = letter_id(body, "account");
    const char *hash = text_at(body, "hash");
    const char *credentials = text_at(body, "credentials");
    if (!account || !hash || !credentials) {
        post_answer(hub, sender, text_span(""));
        return;
    }
    snprintf(order.hash, sizeof order.hash, "%s", hash);
    snprintf(order.credentials, sizeof order.credentials, "%s", credentials);
    vault_hold(hub->realm.vault, account, on_held_for_session, memory_copy(&order, sizeof order));
}

const struct letter_kind visit_letters[] = {{"account.session", read_session_order}, {0}};

void visit_begin_if_yielding(struct connection *connection) {
    struct account *account = connection->account;
    if (!account || !account->is_yielding || connection->errand || connection->character) return;
    connection->account = NULL;
    vault_release(connection->hub->realm.vault, account);
}

/* `account` is NULL if it has been deleted. A refusal closes the connection. */
static bool check_welcome(struct errand *errand, const struct account *account) {
    const struct hub *hub = errand->hub;
    if (account && !sanctions_check_login(hub, account, &errand->error))
        errand->close_reason = "banned";
    else if (account && account_has_session(hub->realm.vault, account,
                                            errand->connection->login->session_hash))
        return true;
    if (!errand->close_reason) {
        error_set(&errand->error, ERROR_NOT_AUTHENTICATED, NULL,
                  "this session has ended; log in again");
        errand->close_reason = "revoked";
    }
    errand->close_code = CLOSE_KICKED;
    errand_finish(errand, false);
    return false;
}

static void on_want_answer(void *context, const json_t *answer) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    const char *url = cluster_url_of(errand->hub, errand->holder);
    if (url && json_is_true(json_object_get(answer, "playing")))
        errand_finish(errand, routing_refuse(&errand->error, url));
    else
        wait_then(errand, json_is_true(json_object_get(answer, "passed")) ? AT_ONCE : AT_NEXT_ROLL,
                  errand_redo);
}

static void ask_for_account(struct errand *errand, uint64_t holder) {
    struct buffer members = {0};
    errand->holder = holder;
    write_id(&members, "account", errand->account);
    write_id(&members, "entrant", errand->entrant);
    post_ask(errand->hub, holder, "account.want", buffer_span(&members), on_want_answer, errand);
    buffer_free(&members);
}

static void on_account_held(void *context, struct account *account, const struct error *failure) {
    struct errand *errand = context;
    struct vault *vault = errand->hub->realm.vault;
    const uint64_t holder = account ? 0 : cluster_holder_of(failure);
    const bool is_deleted = !account && failure->code == ERROR_NOT_FOUND;
    const bool goes_on = errand_goes_on(errand, holder || is_deleted ? NULL : failure);
    if (goes_on && holder) {
        ask_for_account(errand, holder);
    } else if (goes_on && check_welcome(errand, account)) {
        errand->connection->account = account;
        errand_redo(errand);
    } else if (account) {
        vault_release(vault, account);
    }
}

void visit_take_account(struct errand *errand, actor_id entrant) {
    errand->entrant = entrant;
    vault_hold(errand->hub->realm.vault, errand->account, on_account_held, errand);
}

static void on_request_rows(void *context, const struct job *job) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, job->ok ? NULL : &job->error)) return;
    struct account likeness = read_likeness(&job->records);
    if (check_welcome(errand, &likeness)) {
        const struct session_op *op = errand_op(errand);
        if (op->visit) op->visit(errand, &job->records);
        else visit_take_account(errand, 0);
    }
    free_likeness(&likeness);
}

/* The rows of an account that is in memory here may be behind it. */
static void take_up(struct errand *errand) {
    const struct account *account =
        id_map_get(&errand->hub->realm.vault->accounts, errand->account);
    if (!account) read_rows(errand, on_request_rows);
    else if (account->passed_to || account->is_yielding) wait_then(errand, AT_NEWER_ROLL, take_up);
    else visit_take_account(errand, 0);
}

bool visit_take_request(struct call *call) {
    struct errand *errand = errand_start(call);
    errand->account = call->connection->login->account;
    wait_then(errand, AT_ONCE, take_up);
    return true;
}
