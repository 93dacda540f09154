/* Running actions and formulas from outside the game, and moving a manual clock. */
#include <inttypes.h>

#include "base/number.h"
#include "net/admin.h"

#define GAME_TIME_MAX_MS (1000 * DURATION_MAX_MS)

struct actor_arguments {
    struct holder holder;
    const json_t *input; /* the actions, or the formula */
};

static const struct actor_arguments *arguments_of(const struct admin_call *call) {
    return (const void *)call->request.arguments;
}

static bool check_actor(struct admin_call *call, const struct actor *actor) {
    return actor || refuse(&call->error, ERROR_NOT_FOUND, "there is no actor or character %" PRIu64,
                           arguments_of(call)->holder.actor);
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
    if (arguments_of(call)->holder.actor && !check_actor(call, actor)) return false;
    if (!realm_eval(call->hub->realm.world, actor, arguments_of(call)->input, &random, &value,
                    &call->error))
        return false;
    write_number(&call->result, "value", value);
    return true;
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

const struct admin_op action_ops[] = {
    {.op = {"run",
            "Runs actions on an actor, online or not, which is their holder, source and target. "
            "Items that do not fit go to overflow. If a `take` or a currency's cap refuses, "
            "nothing runs.",
            .keyed = true,
            .arguments = FIELDS({AT(holder, actor), FIELD_ID,
                                 "A character, or any actor in the world.", .required = true},
                                {NAMED("actions", actor_arguments, input), FIELD_JSON,
                                 "A list of actions, as in content.", .required = true})},
     .start = admin_start_on_actor,
     .act = run_on},
    {.op = {"eval", "Works out a formula.",
            .arguments = FIELDS({AT(holder, actor), FIELD_ID, "Its holder, online or not."},
                                {NAMED("formula", actor_arguments, input), FIELD_JSON,
                                 "As in content.", .required = true}),
            .result = FIELDS({RESULT("value"), FIELD_NUMBER, "Its value.", .required = true})},
     .start = admin_start_on_actor,
     .act = eval_on,
     .only_looks = true},
    {.op = {"advance",
            "With `server.clock = manual`: moves this node's game time on, firing all that is due, "
            "in order.",
            .arguments = FIELDS({AT(advance_arguments, ms), FIELD_WHOLE, "Milliseconds.",
                                 .required = true, .max = (double)DURATION_MAX_MS}),
            .result =
                FIELDS({RESULT("t"), FIELD_WHOLE, "Game time afterwards.", .required = true})},
     .start = start_advance,
     .only_looks = true},
    {.start = NULL},
};
