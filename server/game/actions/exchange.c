/* The actions that change what a character owns. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/items/bag.h"
#include "game/items/wallet.h"
#include "game/stats/levels.h"

struct exchange {
    const struct item_def *item;
    const struct currency_def *currency;
    const struct formula *count;
};

static void check_exchange(struct reader *reader, void *value) {
    const struct exchange *exchange = value;
    if (reader_has(reader, "item") == reader_has(reader, "currency"))
        reader_error(reader, NULL, "needs either 'item' or 'currency'");
    check_at_least(reader, "count", exchange->count, 0);
    double count = 0;
    if (formula_is_literal(exchange->count, &count) &&
        (count != floor(count) || count > (double)WHOLE_MAX))
        reader_error(reader, "count", "must be a whole number up to %lld, not %g",
                     (long long)WHOLE_MAX, count);
}

static const struct field exchange_fields[] = {
    {AT(exchange, item), FIELD_REF, "An item.", .kind = KIND_ITEM},
    {AT(exchange, currency), FIELD_REF, "Or a currency.", .kind = KIND_CURRENCY},
    {AT(exchange, count), FIELD_FORMULA, "How many, rounded down.", .fallback = "1"},
    {0},
};

static int64_t count_of(const struct act *act, const struct exchange *exchange) {
    return act->planned ? act->planned->count
                        : number_to_count(formula_value(exchange->count, &act->scene));
}

static bool plan_count(struct act *act, const struct exchange *exchange, struct error *error) {
    act->planned->count = number_to_count(formula_value(exchange->count, &act->scene));
    return actor_is_character(act->subject) ||
           refuse(error, ERROR_WRONG_STATE,
                  "%s is not a player's character, so it has no bag or wallet",
                  actor_name(act->subject));
}

void exchange_give(struct world *world, struct actor *actor, const void *arguments, int64_t count) {
    const struct exchange *exchange = arguments;
    if (exchange->item) bag_give(world, actor, exchange->item, count);
    else wallet_add(world, actor, exchange->currency, count);
}

static bool check_room(const struct world *world, const struct actor *actor,
                       const struct exchange *exchange, int64_t count, struct error *error) {
    if (exchange->currency) return wallet_check_room(actor, exchange->currency, count, error);
    const int64_t room = bag_room(world, actor, exchange->item);
    return count <= room || bag_refuse_full(exchange->item, count, room, error);
}

static bool check_give(struct act *act, const void *arguments, struct error *error) {
    if (!plan_count(act, arguments, error)) return false;
    const int64_t count = act->planned->count;
    const struct exchange *exchange = arguments;
    /* What may overflow fills the bag at once, so that a take after it finds it there. */
    if (act->plan->overflows && exchange->item)
        return exchange_check_deferred(act->scene.world, act->plan, act->planned, error);
    act->planned->deferred = !check_room(act->scene.world, act->subject, exchange, count, error);
    if (!act->planned->deferred) exchange_give(act->scene.world, act->subject, exchange, count);
    return true;
}

bool exchange_check_deferred(struct world *world, struct plan *plan, const struct planned *step,
                             struct error *error) {
    const struct exchange *exchange = step->arguments;
    if (!check_room(world, &plan->trial, exchange, step->count, error)) {
        if (!plan->overflows || exchange->currency) return false;
        const int64_t stacks = (step->count + exchange->item->stack - 1) / exchange->item->stack;
        if (plan->trial.items.count + stacks > ITEM_STACKS_MAX)
            return refuse_with(
                error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", ITEM_STACKS_MAX)),
                "a character holds at most %d stacks, overflow included", ITEM_STACKS_MAX);
    }
    exchange_give(world, &plan->trial, exchange, step->count);
    return true;
}

static void run_give(struct act *act, const void *arguments) {
    if (actor_is_character(act->subject) && !(act->planned && act->planned->deferred))
        exchange_give(act->scene.world, act->subject, arguments, count_of(act, arguments));
}

const struct action_spec give_action = {
    "give",
    "Gives a character items or currency. If it was not asked for, items that do not fit go to "
    "overflow, and currency stops at its cap.",
    {.size = sizeof(struct exchange), .fields = exchange_fields, .check = check_exchange},
    .run = run_give,
    .check = check_give};

static bool try_to_take(struct world *world, struct actor *actor, const struct exchange *exchange,
                        int64_t count, struct error *error) {
    if (exchange->item ? !bag_check_has(actor, exchange->item, count, error)
                       : !wallet_check_has(actor, exchange->currency, count, error))
        return false;
    if (exchange->item) bag_take(world, actor, exchange->item, count);
    else wallet_add(world, actor, exchange->currency, -count);
    return true;
}

static bool check_take(struct act *act, const void *arguments, struct error *error) {
    return plan_count(act, arguments, error) &&
           try_to_take(act->scene.world, act->subject, arguments, act->planned->count, error);
}

static void run_take(struct act *act, const void *arguments) {
    struct error shortfall;
    act->failed = !try_to_take(act->scene.world, act->subject, arguments, count_of(act, arguments),
                               &shortfall);
}

const struct action_spec take_action = {
    "take",
    "Takes items from the bag, or currency. With too few, a request is refused; any other list "
    "takes nothing and fails.",
    {.size = sizeof(struct exchange), .fields = exchange_fields, .check = check_exchange},
    .run = run_take,
    .check = check_take};

struct xp {
    const struct formula *amount;
};

static void check_xp(struct reader *reader, void *value) {
    check_at_least(reader, "amount", ((const struct xp *)value)->amount, 0);
}

static void run_xp(struct act *act, const void *arguments) {
    const struct xp *xp = arguments;
    levels_add_xp(act->scene.world, act->subject,
                  number_to_count(formula_value(xp->amount, &act->scene)));
}

const struct action_spec xp_action = {
    "xp",
    "Gives experience, and as many levels as it pays for.",
    {.size = sizeof(struct xp),
     .check = check_xp,
     .fields =
         FIELDS({AT(xp, amount), FIELD_FORMULA, "How much, rounded down.", .required = true})},
    .run = run_xp};
