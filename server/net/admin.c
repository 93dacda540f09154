#include "net/admin.h"

#include <inttypes.h>

#include "base/text.h"
#include "net/console/admin_http.h"
#include "net/masters/audit.h"
#include "net/masters/canvass.h"
#include "net/masters/decrees.h"
#include "net/masters/forwarding.h"
#include "net/masters/letters.h"

static const struct holder *holder_of(const struct admin_call *call) {
    return (const void *)call->request.arguments;
}

void admin_finish(struct admin_call *call, bool ok, uint64_t gate) {
    if (!ok && cluster_holder_of(&call->error) && !call->sender.node && forwarding_send(call))
        return;
    call->is_finished = true;
    call->ok = ok;
    call->gate = gate;
    if (!call->was_served_elsewhere && (ok || !cluster_holder_of(&call->error))) audit_note(call);
    forwarding_answer(call);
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

static void hold(struct admin_call *call, uint64_t account) {
    vault_hold(call->hub->realm.vault, account, on_account_held, call);
}

static void hold_nobody(struct admin_call *call) {
    hold(call, 0);
}

/* Its key may have been used on another node. */
static void act_without_account(struct admin_call *call) {
    if (call->request.key) decrees_refresh(call, hold_nobody);
    else hold_nobody(call);
}

static void hear_whereabouts(struct admin_call *call, const json_t *answer) {
    const uint64_t node = (uint64_t)json_number_value(json_object_get(answer, "node"));
    if (json_array_size(json_object_get(answer, "actors"))) forwarding_refuse(call, node);
}

static void on_actor_sought(struct admin_call *call, int64_t unreached) {
    (void)unreached; /* their monsters have gone with them */
    if (cluster_holder_of(&call->error)) admin_finish(call, false, 0);
    else act_without_account(call);
}

static void seek_actor(struct admin_call *call) {
    struct buffer members = {0};
    write_array(&members, "actors");
    write_id(&members, NULL, holder_of(call)->actor);
    write_array_end(&members);
    canvass_start(call, (struct question){LETTER_LOCATE, buffer_span(&members), hear_whereabouts,
                                          on_actor_sought});
    buffer_free(&members);
}

static void on_character_found(void *context, const void *found, const struct error *failure) {
    struct admin_call *call = context;
    if (failure) on_account_held(call, NULL, failure);
    else if (found) hold(call, (uint64_t)((const struct character_record *)found)->account);
    else seek_actor(call);
}

void admin_start_on_actor(struct admin_call *call, const void *given) {
    const actor_id id = ((const struct holder *)given)->actor;
    const struct actor *actor = actor_find_loaded(call->hub->realm.world, id);
    char text[NUMBER_TEXT_BYTES];
    if (actor && actor->account) hold(call, actor->account);
    else if (actor || !id) act_without_account(call);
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
    hold(call, holder->actor ? (uint64_t)((const struct character_record *)found)->account
                             : holder->account);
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
    lookup_ops,   sanction_ops,  notice_ops,  grant_ops,  action_ops,
    recovery_ops, admission_ops, audit_ops,   ledger_ops, content_ops,
    backup_ops,   custody_ops,   webhook_ops, node_ops,   NULL};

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

struct admin_call *admin_new(struct hub *hub, const char *address, const char *operator) {
    struct admin_call *call = memory_new(1, sizeof *call);
    *call = (struct admin_call){
        .hub = hub,
        .work = {.request = &call->request, .result = &call->result, .error = &call->error}};
    call->address = arena_copy_text(&call->arena, address);
    call->operator= operator? arena_copy_text(&call->arena, operator) : NULL;
    return call;
}

void admin_dispatch(struct admin_call *call) {
    struct hub *hub = call->hub;
    call->error = (struct error){0};
    hub_catch_up(hub);
    const bool ok =
        ((call->op->while_stalled && !hub->is_stopping) || hub_check_running(hub, &call->error)) &&
        (hub->admin_calls.count < ADMIN_CALLS_WAITING_MAX ||
         refuse(&call->error, ERROR_RATE_LIMITED, "too many admin calls are waiting"));
    if (!ok) {
        admin_finish(call, false, 0);
        return;
    }
    call->work.op = &call->op->op;
    call->op->start(call, call->request.arguments);
}

void admin_start(struct admin_call *call, const char *op, struct span body) {
    call->op = admin_find_op(op, &call->error);
    if (call->op &&
        request_parse(&call->request, &call->arena, body.length ? body : text_span("{}"),
                      &call->error) &&
        request_read_arguments(&call->request, &call->op->op, call->hub->realm.world->content,
                               &call->error))
        admin_dispatch(call);
    else admin_finish(call, false, 0);
}

static void free_call(struct admin_call *call) {
    if (call->canvass) canvass_abandon(call->canvass);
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
    if (call->gate > hub->realm.vault->committed) return false;
    if (call->canvass) call->gated_ms = hub_clock_ms(hub); /* that wait has its own limit */
    return !call->canvass;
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
        /* A change that is not saved yet may still be, here or on another node, so neither a result
         * nor an error would be true. */
        if (call->exchange && (!ready || (call->is_in_doubt && !call->ok)))
            admin_http_hang_up(call->exchange);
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
