/* The actions that change what a character owns. */
#include "base/number.h"
#include "content/kinds.h"
#include "game/actions/catalog.h"
#include "game/economy/loot.h"
#include "game/items/goods.h"
#include "game/items/wallet.h"
#include "game/scene.h"
#include "game/stats/levels.h"
#include "game/world/movement.h"

static void check_exchange(struct reader *reader, void *value) {
    const struct goods *exchange = value;
    if (reader_has(reader, "item") == reader_has(reader, "currency"))
        reader_error(reader, NULL, "needs either 'item' or 'currency'");
    goods_check(reader, value);
    double count = 0;
    if (formula_is_literal(exchange->count, &count) &&
        (count != floor(count) || count > (double)WHOLE_MAX))
        reader_error(reader, "count", "must be a whole number up to %lld, not %g",
                     (long long)WHOLE_MAX, count);
}

#define EXCHANGE_FIELDS \
    {AT(goods, item), FIELD_REF, "An item.", .kind = KIND_ITEM}, \
        {AT(goods, currency), FIELD_REF, "Or a currency.", .kind = KIND_CURRENCY}, { \
        AT(goods, count), FIELD_FORMULA, "How many, rounded down.", .fallback = "1" \
    }

struct gift {
    struct goods goods;
};

static struct ledger_cause exchange_cause(const struct act *act) {
    if (act->origin)
        return (struct ledger_cause){kind_specs[act->origin->kind].noun, act->origin->id};
    return (struct ledger_cause){act->snippet ? "admin" : "game"};
}

static int64_t count_of(const struct act *act, const struct goods *exchange) {
    return act->planned ? act->planned->count
                        : number_to_count(formula_value(exchange->count, &act->scene));
}

static bool plan_count(struct act *act, const struct goods *exchange, struct error *error) {
    act->planned->count = number_to_count(formula_value(exchange->count, &act->scene));
    return actor_is_played(act->subject) ||
           refuse(error, ERROR_WRONG_STATE,
                  "%s is not a player's character, so it has no bag or wallet",
                  actor_name(act->subject));
}

void exchange_give(const struct act *act, struct actor *actor, const void *arguments,
                   int64_t count) {
    struct world *world = act->scene.world;
    const struct ledger_cause outer = world->cause;
    world->cause = exchange_cause(act);
    goods_give(&act->scene, actor, arguments, count);
    world->cause = outer;
}

static bool check_give(struct act *act, const void *arguments, struct error *error) {
    if (!plan_count(act, arguments, error)) return false;
    const int64_t count = act->planned->count;
    const struct goods *exchange = arguments;
    /* What may overflow fills the bag at once, so that a take after it finds it there. */
    if (act->plan->overflows && exchange->item)
        return exchange_check_deferred(act, act->planned, error);
    act->planned->deferred =
        !goods_check_room(act->scene.world, act->subject, exchange, count, error);
    if (!act->planned->deferred) exchange_give(act, act->subject, exchange, count);
    return true;
}

bool exchange_check_deferred(const struct act *act, const struct planned *step,
                             struct error *error) {
    struct plan *plan = act->plan;
    const struct world *world = act->scene.world;
    const struct goods *exchange = step->arguments;
    if (!goods_check_room(world, &plan->trial, exchange, step->count, error)) {
        if (!plan->overflows || exchange->currency) return false;
        const int64_t stacks = (step->count + exchange->item->stack - 1) / exchange->item->stack;
        if (actor_keeper(&plan->trial)->items.count + stacks > ITEM_STACKS_MAX)
            return refuse_with(
                error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", ITEM_STACKS_MAX)),
                "a character holds at most %d stacks, overflow included", ITEM_STACKS_MAX);
    }
    exchange_give(act, &plan->trial, exchange, step->count);
    return true;
}

static void run_give(struct act *act, const void *arguments) {
    if (actor_is_played(act->subject) && !(act->planned && act->planned->deferred))
        exchange_give(act, act->subject, arguments, count_of(act, arguments));
}

const struct action_spec give_action = {
    "give",
    "Gives a character items or currency. If it was not asked for, items that do not fit go to "
    "overflow, and currency stops at its cap.",
    {.size = sizeof(struct goods),
     .fields = FIELDS(EXCHANGE_FIELDS, ROLL_FIELDS(gift, goods)),
     .check = check_exchange},
    .run = run_give,
    .check = check_give};

static bool try_to_take(struct world *world, struct actor *actor, const struct goods *exchange,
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
    struct world *world = act->scene.world;
    const struct ledger_cause outer = world->cause;
    struct error shortfall;
    world->cause = exchange_cause(act);
    act->failed =
        !try_to_take(world, act->subject, arguments, count_of(act, arguments), &shortfall);
    world->cause = outer;
}

const struct action_spec take_action = {
    "take",
    "Takes items from the bag, or currency. With too few, a request is refused; any other list "
    "takes nothing and fails.",
    {.size = sizeof(struct goods), .fields = FIELDS(EXCHANGE_FIELDS), .check = check_exchange},
    .run = run_take,
    .check = check_take};

struct looting {
    const struct loot_def *table;
    const struct formula *level;
    enum sharing sharing;
};

static void run_loot(struct act *act, const void *arguments) {
    const struct looting *looting = arguments;
    if (!actor_is_played(act->subject)) return;
    const struct optional_point aim = act_holder(act) && act_holder(act)->zone == act->subject->zone
                                          ? act_aim(act)
                                          : (struct optional_point){0};
    struct scene scene = act->scene;
    scene.item.level = formula_or(looting->level, &scene, (double)actor_level(act->subject));
    scene.roles[ROLE_HOLDER] = participant_of(actor_keeper(act->subject));
    loot_drop(&scene, looting->table, looting->sharing,
              aim.given ? aim.at : actor_position(scene.world, act->subject));
}

const struct action_spec loot_action = {
    "loot",
    "Draws from a loot table, with a character as the finder. What does not fit its bag overflows.",
    {.size = sizeof(struct looting),
     .fields = FIELDS(
         {AT(looting, table), FIELD_REF, "Which.", .required = true, .kind = KIND_LOOT},
         {AT(looting, level), FIELD_FORMULA, "The item level. By default, the finder's level."},
         {NAMED("to", looting, sharing), FIELD_CHOICE,
          "Its bag, or the ground at the aim, as in `game.loot.sharing`.", .choices = sharing_names,
          .fallback = "\"bag\""})},
    .run = run_loot};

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
