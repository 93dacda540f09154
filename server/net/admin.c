#include "net/admin.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "net/console/admin_http.h"

#define GAME_TIME_MAX_MS (1000 * DURATION_MAX_MS)

void admin_finish(struct admin_call *call, bool ok, uint64_t gate) {
    call->ok = ok;
    call->gate = gate;
    call->gated_ms = hub_clock_ms(call->hub);
    array_push(&call->hub->admin_calls, call);
}

struct actor_arguments {
    actor_id actor;
    const json_t *input; /* the actions, or the formula */
};

static const struct actor_arguments *arguments_of(const struct admin_call *call) {
    return (const void *)call->request.arguments;
}

static bool check_actor(struct admin_call *call, const struct actor *actor) {
    return actor || refuse(&call->error, ERROR_NOT_FOUND, "there is no actor or character %" PRIu64,
                           arguments_of(call)->actor);
}

static bool run_on(struct admin_call *call, struct account *account, struct actor *actor) {
    struct realm *realm = &call->hub->realm;
    if (!realm_check_key(realm, account, &call->work, true)) return false;
    if (call->work.is_repeat) return true;
    if (!check_actor(call, actor) ||
        !realm_run(realm, actor, account_find_character(account, actor->id),
                   arguments_of(call)->input, &call->error))
        return false;
    realm_remember_key(realm, account, &call->work);
    return true;
}

static bool eval_on(struct admin_call *call, struct account *account, struct actor *actor) {
    (void)account;
    double value = 0;
    struct random random; /* its own, so that looking changes nothing */
    randombytes_buf(&random, sizeof random);
    if (arguments_of(call)->actor && !check_actor(call, actor)) return false;
    if (!realm_eval(call->hub->realm.world, actor, arguments_of(call)->input, &random, &value,
                    &call->error))
        return false;
    write_number(&call->result, "value", value);
    return true;
}

static void on_account_held(void *context, struct account *account, const struct error *failure) {
    struct admin_call *call = context;
    struct hub *hub = call->hub;
    if (failure) {
        call->error = *failure;
        admin_finish(call, false, 0);
        return;
    }
    hub_catch_up(hub);
    const bool may_run = hub_check_running(hub, &call->error);
    const bool ok =
        may_run && call->op->act(call, account,
                                 actor_find_loaded(hub->realm.world, arguments_of(call)->actor));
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

/* Holds the actor's account, loading it if it is offline. Any other actor has the account 0. */
static void start_on_actor(struct admin_call *call, const void *given) {
    const actor_id id = ((const struct actor_arguments *)given)->actor;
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
    const struct holder *holder = (const void *)call->request.arguments;
    if (failure) call->error = *failure;
    else if (!found)
        error_set(&call->error, ERROR_NOT_FOUND, NULL, "there is no %s %" PRIu64,
                  holder->actor ? "character" : "account", holder->actor | holder->account);
    if (!found) {
        admin_finish(call, false, 0);
        return;
    }
    call->subject = holder->actor ? (uint64_t)((const struct character_record *)found)->account
                                  : holder->account;
    vault_hold(call->hub->realm.vault, call->subject, on_account_held, call);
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

struct advance_arguments {
    int64_t ms;
};

static bool move_clock(struct admin_call *call, int64_t ms) {
    struct hub *hub = call->hub;
    if (hub->config->clock != CLOCK_MANUAL)
        return refuse(&call->error, ERROR_WRONG_STATE,
                      "the clock is real; advance needs server.clock=manual");
    if (hub->manual_ms + ms > GAME_TIME_MAX_MS)
        return refuse(&call->error, ERROR_LIMIT_REACHED, "game time cannot go that far");
    call->until_ms = hub->manual_ms += ms;
    call->awaits_clock = true;
    hub_catch_up(hub);
    return true;
}

static void start_advance(struct admin_call *call, const void *given) {
    admin_finish(call, move_clock(call, ((const struct advance_arguments *)given)->ms), 0);
}

const struct admin_op game_master_ops[] = {
    {.op = {"run",
            "Runs actions on an actor, online or not, which is their holder, source and target. "
            "Items that do not fit go to overflow. If a `take` or a currency's cap refuses, "
            "nothing runs.",
            .keyed = true,
            .arguments = FIELDS({AT(actor_arguments, actor), FIELD_ID,
                                 "A character, or any actor in the world.", .required = true},
                                {NAMED("actions", actor_arguments, input), FIELD_JSON,
                                 "A list of actions, as in content.", .required = true})},
     .start = start_on_actor,
     .act = run_on},
    {.op = {"eval", "Works out a formula.",
            .arguments =
                FIELDS({AT(actor_arguments, actor), FIELD_ID, "Its holder, online or not."},
                       {NAMED("formula", actor_arguments, input), FIELD_JSON, "As in content.",
                        .required = true}),
            .result = FIELDS({RESULT("value"), FIELD_NUMBER, "Its value.", .required = true})},
     .start = start_on_actor,
     .act = eval_on},
    {.op = {"advance",
            "With `server.clock = manual`: moves game time on, firing all that is due, in order.",
            .arguments = FIELDS({AT(advance_arguments, ms), FIELD_WHOLE, "Milliseconds.",
                                 .required = true, .max = (double)DURATION_MAX_MS}),
            .result =
                FIELDS({RESULT("t"), FIELD_WHOLE, "Game time afterwards.", .required = true})},
     .start = start_advance},
    {.start = NULL},
};

const struct admin_op *const admin_op_groups[] = {game_master_ops, ledger_ops,  content_ops,
                                                  backup_ops,      custody_ops, NULL};

static const struct admin_op *find_op(const char *name, struct error *error) {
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
    call->op = find_op(op, &call->error);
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
