#include "net/admin.h"

#include <inttypes.h>

#include "base/text.h"
#include "net/console/admin_http.h"
#include "net/masters/audit.h"

static const struct holder *holder_of(const struct admin_call *call) {
    return (const void *)call->request.arguments;
}

void admin_finish(struct admin_call *call, bool ok, uint64_t gate) {
    call->ok = ok;
    call->gate = gate;
    audit_note(call);
    call->gated_ms = hub_clock_ms(call->hub);
    array_push(&call->hub->admin_calls, call);
}

bool admin_has_answer(struct admin_call *call, const struct job *job) {
    if (job->ok) return true;
    call->error = job->error;
    admin_finish(call, false, 0);
    return false;
}

static void on_account_held(void *context, struct account *account, const struct error *failure) {
    struct admin_call *call = context;
    struct hub *hub = call->hub;
    if (failure) {
        call->error = *failure;
        admin_finish(call, false, 0);
        return;
    }
    call->subject = account->id;
    hub_catch_up(hub);
    const bool may_run = hub_check_running(hub, &call->error);
    const bool ok =
        may_run &&
        call->op->act(call, account, actor_find_loaded(hub->realm.world, holder_of(call)->actor));
    admin_finish(call, ok, may_run ? vault_latest_gate(hub->realm.vault) : 0);
    vault_release(hub->realm.vault, account);
}

static void on_character_found(void *context, const void *found, const struct error *failure) {
    struct admin_call *call = context;
    if (failure) on_account_held(call, NULL, failure);
    else
        vault_hold(call->hub->realm.vault,
                   found ? (uint64_t)((const struct character_record *)found)->account : 0,
                   on_account_held, call);
}

void admin_start_on_actor(struct admin_call *call, const void *given) {
    const actor_id id = ((const struct holder *)given)->actor;
    const struct actor *actor = actor_find_loaded(call->hub->realm.world, id);
    char text[NUMBER_TEXT_BYTES];
    if (actor || !id)
        vault_hold(call->hub->realm.vault, actor ? actor->account : 0, on_account_held, call);
    else
        vault_find(call->hub->realm.vault, LOOKUP_CHARACTER_ID, format_id(text, id),
                   on_character_found, call);
}

static void on_holder_found(void *context, const void *found, const struct error *failure) {
    struct admin_call *call = context;
    const struct holder *holder = holder_of(call);
    if (failure) call->error = *failure;
    else if (!found)
        error_set(&call->error, ERROR_NOT_FOUND, NULL, "there is no %s %" PRIu64,
                  holder->actor ? "character" : "account", holder->actor | holder->account);
    if (!found) {
        admin_finish(call, false, 0);
        return;
    }
    vault_hold(call->hub->realm.vault,
               holder->actor ? (uint64_t)((const struct character_record *)found)->account
                             : holder->account,
               on_account_held, call);
}

void admin_start_on_holder(struct admin_call *call, const void *given) {
    const struct holder *holder = given;
    char text[NUMBER_TEXT_BYTES];
    if (!holder->actor == !holder->account)
        admin_finish(call,
                     refuse(&call->error, ERROR_BAD_REQUEST,
                            "%s needs either 'character' or 'account'", call->op->op.name),
                     0);
    else
        vault_find(call->hub->realm.vault, holder->actor ? LOOKUP_CHARACTER_ID : LOOKUP_ACCOUNT_ID,
                   format_id(text, holder->actor | holder->account), on_holder_found, call);
}

const struct admin_op *const admin_op_groups[] = {
    lookup_ops, sanction_ops, notice_ops,  grant_ops,  action_ops,  recovery_ops, admission_ops,
    audit_ops,  ledger_ops,   content_ops, backup_ops, custody_ops, webhook_ops,  NULL};

const struct admin_op *admin_find_op(const char *name, struct error *error) {
    struct nearest nearest = {.wanted = name};
    for (const struct admin_op *const *group = admin_op_groups; *group; group++) {
        for (const struct admin_op *op = *group; op->start; op++) {
            if (text_equal(op->op.name, name)) return op;
            nearest_offer(&nearest, op->op.name);
        }
    }
    error_set(error, ERROR_UNKNOWN_OP, DETAILS(TEXT_DETAIL("op", name)),
              "unknown admin op '%.80s'%s", name, nearest_hint(&nearest));
    return NULL;
}

struct admin_call *admin_start(struct hub *hub, struct admin_exchange *exchange, const char *op,
                               struct span body, const char *address, const char *operator) {
    struct admin_call *call = memory_new(1, sizeof *call);
    *call = (struct admin_call){
        .hub = hub,
        .exchange = exchange,
        .work = {.request = &call->request, .result = &call->result, .error = &call->error}};
    call->address = arena_copy_text(&call->arena, address);
    call->operator= operator? arena_copy_text(&call->arena, operator) : NULL;
    hub_catch_up(hub);
    call->op = admin_find_op(op, &call->error);
    const bool ok =
        call->op &&
        request_parse(&call->request, &call->arena, body.length ? body : text_span("{}"),
                      &call->error) &&
        request_read_arguments(&call->request, &call->op->op, hub->realm.world->content,
                               &call->error) &&
        ((call->op->while_stalled && !hub->is_stopping) || hub_check_running(hub, &call->error)) &&
        (hub->admin_calls.count < ADMIN_CALLS_WAITING_MAX ||
         refuse(&call->error, ERROR_RATE_LIMITED, "too many admin calls are waiting"));
    if (!ok) {
        admin_finish(call, false, 0);
        return call;
    }
    call->work.op = &call->op->op;
    call->op->start(call, call->request.arguments);
    return call;
}

static void free_call(struct admin_call *call) {
    arena_free(&call->arena);
    buffer_free(&call->result);
    free(call);
}

static bool is_ready(struct admin_call *call) {
    struct hub *hub = call->hub;
    const struct world *world = hub->realm.world;
    if (call->awaits_clock) {
        if (!hub->is_stalled) call->gated_ms = hub_clock_ms(hub);
        if (world->now_ms < call->until_ms || timers_next_ms(&world->timers) <= call->until_ms)
            return false;
        call->awaits_clock = false;
        admission_tick(hub);
        call->gate = vault_latest_gate(hub->realm.vault);
        write_integer(&call->result, "t", call->until_ms);
        views_tick(&hub->realm.views);
    }
    return call->gate <= hub->realm.vault->committed;
}

void admin_review(struct hub *hub) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hub->admin_calls.count; i++) {
        struct admin_call *call = hub->admin_calls.at[i];
        const bool ready = is_ready(call);
        if (!ready && hub_clock_ms(hub) - call->gated_ms < GATE_WAIT_MS_MAX) {
            hub->admin_calls.at[kept++] = call;
            continue;
        }
        /* A change that is not saved yet may still be, so neither a result nor an error would be
         * true. */
        if (call->exchange && !ready) admin_http_hang_up(call->exchange);
        else if (call->exchange)
            admin_http_respond(call->exchange,
                               call->ok || call->explains_failure ? buffer_span(&call->result)
                                                                  : (struct span){0},
                               call->ok ? NULL : &call->error);
        free_call(call);
    }
    hub->admin_calls.count = kept;
}

void admin_abandon(struct hub *hub) {
    EACH_POINTER (call, &hub->admin_calls) free_call(call);
    hub->admin_calls.count = 0;
}
