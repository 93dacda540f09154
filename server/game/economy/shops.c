#include "game/economy/shops.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "game/economy/bulk.h"
#include "game/items/goods.h"
#include "game/items/rolling.h"
#include "game/items/wallet.h"
#include "game/logic/plans.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/reach.h"

enum { PURCHASES_AT_ONCE_MAX = 1000, SALES_KEPT_MAX = 100 };

struct shop_arguments {
    const struct shop_def *shop;
    const char *offer;
    struct item_choice item;
    int64_t count, price;
};

#define SHOP_FIELD \
    { AT(shop_arguments, shop), FIELD_REF, "Which.", .required = true, .kind = KIND_SHOP }
#define PRICE_RESULT \
    FIELDS({RESULT("price"), FIELD_WHOLE, "What was paid in all.", .required = true})

bool shop_check_open(const struct command *command, const struct shop_def *shop) {
    const struct scene scene = scene_of(command->world, command->actor);
    return reach_check_near(command->world, command->actor, shop->keeper, command->error) &&
           requirement_check(&scene, shop->requirement, "shop", &shop->is, command->error);
}

/* As it is now, with what has come back since the last purchase. */
static struct shelf shelf_of(const struct world *world, const struct offer_def *offer) {
    struct shelf shelf = world->shelves[offer->shelf];
    const int64_t back =
        offer->restock_ms ? (world->now_ms - shelf.since_ms) / offer->restock_ms : 0;
    if (back >= shelf.sold) return (struct shelf){0, world->now_ms};
    return (struct shelf){shelf.sold - back, shelf.since_ms + back * offer->restock_ms};
}

struct quote shop_quote(const struct scene *scene, const struct shop_def *shop,
                        const struct offer_def *offer) {
    const struct goods *goods = &offer->goods;
    struct scene pricing = *scene;
    const int64_t count = goods->item ? number_to_count(formula_value(goods->count, scene)) : 0;
    if (goods->item) {
        struct item_roll roll = {.rarity = goods->rarity,
                                 .level = number_to_count(goods_level(scene, goods))};
        item_show(&pricing, &(struct item){.def = goods->item,
                                           .roll = goods_are_rolled(goods) ? &roll : NULL});
    }
    const double price = offer->price ? formula_value(offer->price, &pricing)
                                      : formula_value(shop->price, &pricing) * (double)count;
    return (struct quote){number_to_count(number_ceil(price)), count,
                          offer->stock ? offer->stock - shelf_of(scene->world, offer).sold
                                       : WHOLE_MAX};
}

static bool multiply(int64_t each, int64_t times, int64_t *total, struct error *error) {
    if (each > WHOLE_MAX / times)
        return refuse(error, ERROR_LIMIT_REACHED, "%" PRId64 " of those is too large an amount",
                      times);
    *total = each * times;
    return true;
}

static const struct offer_def *find_offer(const struct shop_arguments *arguments,
                                          struct error *error) {
    EACH (offer, &arguments->shop->offers) {
        if (text_equal(offer->id, arguments->offer)) return offer;
    }
    error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("offer", arguments->offer)),
              "%s has no offer '%.80s'", arguments->shop->is.id, arguments->offer);
    return NULL;
}

static bool terms_vary(const struct shop_def *shop, const struct offer_def *offer) {
    return bulk_term_varies(shop->requirement) || bulk_term_varies(offer->requirement) ||
           bulk_term_varies(offer->price ? offer->price : shop->price) ||
           bulk_term_varies(offer->goods.count) || bulk_term_varies(offer->goods.level);
}

static bool check_quote(const struct shop_arguments *arguments, const struct offer_def *offer,
                        struct quote quote, struct error *error) {
    if (!bulk_check_actions(offer->id, &offer->actions, terms_vary(arguments->shop, offer),
                            arguments->count, error))
        return false;
    if (arguments->count > quote.stock)
        return refuse_with(error, ERROR_NOT_ENOUGH,
                           DETAILS(TEXT_DETAIL("offer", offer->id),
                                   NUMBER_DETAIL("need", arguments->count),
                                   NUMBER_DETAIL("have", quote.stock)),
                           "the shop has %" PRId64 " %s left, not %" PRId64, quote.stock, offer->id,
                           arguments->count);
    return arguments->price < 0 || quote.price <= arguments->price ||
           refuse_with(
               error, ERROR_WRONG_STATE,
               DETAILS(TEXT_DETAIL("offer", offer->id), NUMBER_DETAIL("price", quote.price)),
               "%s now costs %" PRId64 ", not %" PRId64, offer->id, quote.price, arguments->price);
}

static bool pay_and_receive(const struct scene *scene, struct actor *buyer,
                            const struct offer_def *offer, struct quote total,
                            struct error *error) {
    if (!wallet_check_has(buyer, offer->currency, total.price, error) ||
        (total.count && !goods_check_room(scene->world, buyer, &offer->goods, total.count, error)))
        return false;
    wallet_add(scene->world, buyer, offer->currency, -total.price);
    if (total.count) goods_give(scene, buyer, &offer->goods, total.count);
    return true;
}

/* The buyer has been found able to pay for them all, and to hold them. */
static bool check_last_is_alike(const struct command *command,
                                const struct shop_arguments *arguments,
                                const struct offer_def *offer, struct quote first) {
    const struct shop_def *shop = arguments->shop;
    const int64_t before = arguments->count - 1;
    if (!before || !terms_vary(shop, offer)) return true;
    struct actor trial = trial_begin(command->world, command->actor);
    const struct scene scene = scene_of(command->world, &trial);
    pay_and_receive(&scene, &trial, offer,
                    (struct quote){first.price * before, first.count * before}, command->error);
    const struct quote last = shop_quote(&scene, shop, offer);
    const bool is_alike = last.price == first.price && last.count == first.count &&
                          formula_holds(shop->requirement, &scene) &&
                          formula_holds(offer->requirement, &scene);
    trial_end(&trial);
    return is_alike || bulk_refuse(offer->id, command->error);
}

static bool handle_buy(const struct command *command, const void *given) {
    const struct shop_arguments *arguments = given;
    struct world *world = command->world;
    struct error *error = command->error;
    const struct offer_def *offer =
        shop_check_open(command, arguments->shop) ? find_offer(arguments, error) : NULL;
    struct act act = {.scene = scene_of(world, command->actor), .origin = &arguments->shop->is};
    if (!offer || !requirement_check(&act.scene, offer->requirement, "offer",
                                     &(struct definition){.id = offer->id}, error))
        return false;
    const struct quote quote = shop_quote(&act.scene, arguments->shop, offer);
    struct quote total = {0};
    if (!check_quote(arguments, offer, quote, error) ||
        !multiply(quote.price, arguments->count, &total.price, error) ||
        !multiply(quote.count, arguments->count, &total.count, error))
        return false;
    struct plan plan = {.asker = command->actor};
    if (!pay_and_receive(&act.scene, plan_trial(&plan, world), offer, total, error) ||
        !check_last_is_alike(command, arguments, offer, quote)) {
        plan_discard(&plan);
        return false;
    }
    if (!plan_check(&plan, &act, &offer->actions, arguments->count, error)) return false;

    world->cause.by = arguments->shop->is.id;
    pay_and_receive(&act.scene, command->actor, offer, total, error);
    if (offer->stock) {
        world->shelves[offer->shelf] = shelf_of(world, offer);
        world->shelves[offer->shelf].sold += arguments->count;
    }
    plan_run(&plan, &act, &offer->actions, arguments->count);
    write_integer(command->result, "price", total.price);
    return true;
}

const struct command_spec shop_buy_command = {
    .op = {"shop.buy", "Buys an offer, whole or not at all.", .keyed = true,
           .arguments = FIELDS(SHOP_FIELD,
                               {AT(shop_arguments, offer), FIELD_TEXT, "Its id.", .required = true,
                                .min = 1, .max = ID_BYTES_MAX},
                               {AT(shop_arguments, count), FIELD_WHOLE, "How many times.",
                                .fallback = "1", .min = 1, .max = PURCHASES_AT_ONCE_MAX},
                               {AT(shop_arguments, price), FIELD_WHOLE,
                                "The most to pay for one, such as the price that was shown.",
                                .absent_is_negative = true}),
           .result = PRICE_RESULT},
    .handle = handle_buy,
};

bool shop_bid(const struct scene *scene, const struct shop_def *shop, const struct item *item,
              int64_t *price, struct error *error) {
    if (!item_check_can_part(item, "sold", false, error)) return false;
    if (!shop->buys || !item->def->value)
        return refuse_with(error, ERROR_FORBIDDEN, DETAILS(TEXT_DETAIL("item", item->def->is.id)),
                           "%s does not buy %s", shop->is.id, item->def->is.id);
    struct scene pricing = *scene;
    item_show(&pricing, item);
    *price = number_to_count(formula_value(shop->buys, &pricing));
    return true;
}

static void forget_sale(struct actor *actor, uint32_t index) {
    item_roll_free(actor->sales.at[index].item.roll);
    array_remove(&actor->sales, index);
}

void shops_forget_sales(struct actor *actor) {
    while (actor->sales.count) forget_sale(actor, actor->sales.count - 1);
    array_free(&actor->sales);
}

static void keep_sale(struct world *world, struct actor *actor, struct sale sale) {
    if (!sale.item.id) sale.item.id = world_new_id(world);
    array_push(&actor->sales, sale);
    int64_t kept = 0;
    for (uint32_t i = actor->sales.count; i--;) {
        if (actor->sales.at[i].shop == sale.shop && ++kept > sale.shop->buy_back)
            forget_sale(actor, i);
    }
    if (actor->sales.count > SALES_KEPT_MAX) forget_sale(actor, 0);
}

static bool handle_sell(const struct command *command, const void *given) {
    const struct shop_arguments *arguments = given;
    const struct shop_def *shop = arguments->shop;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    struct item *item = shop_check_open(command, shop)
                            ? item_choose(actor, arguments->item, PLACE_BAG, command->error)
                            : NULL;
    const struct scene scene = scene_of(world, actor);
    int64_t price = 0;
    if (!item || !shop_bid(&scene, shop, item, &price, command->error) ||
        !item_check_count(item, arguments->count, command->error) ||
        !multiply(price, arguments->count, &price, command->error) ||
        !wallet_check_room(actor, shop->currency, price, command->error))
        return false;

    world->cause.by = shop->is.id;
    keep_sale(world, actor,
              (struct sale){shop, item_extract(world, actor, item, arguments->count), price});
    wallet_add(world, actor, shop->currency, price);
    holdings_changed(world, actor);
    write_integer(command->result, "price", price);
    return true;
}

const struct command_spec shop_sell_command = {
    .op = {"shop.sell", "Sells items from one stack in the bag.", .keyed = true,
           .arguments = FIELDS(
               SHOP_FIELD, {AT(shop_arguments, item), FIELD_ITEM, "What.", .required = true},
               {AT(shop_arguments, count), FIELD_WHOLE, "How many.", .fallback = "1", .min = 1}),
           .result = PRICE_RESULT},
    .handle = handle_sell,
};

static bool handle_buy_back(const struct command *command, const void *given) {
    const struct shop_arguments *arguments = given;
    struct actor *actor = command->actor;
    if (!shop_check_open(command, arguments->shop)) return false;
    const struct sale *latest = NULL;
    EACH (sale, &actor->sales) {
        if (sale->shop == arguments->shop &&
            (sale->item.id == arguments->item.id || sale->item.def == arguments->item.def))
            latest = sale;
    }
    if (!latest)
        return refuse(command->error, ERROR_NOT_FOUND, "%s has no such item of yours",
                      arguments->shop->is.id);
    const struct sale sale = *latest;
    if (!wallet_check_has(actor, sale.shop->currency, sale.price, command->error) ||
        !bag_check_room(command->world, actor, &sale.item, command->error))
        return false;

    command->world->cause.by = sale.shop->is.id;
    array_remove(&actor->sales, latest - actor->sales.at);
    bag_receive(command->world, actor, sale.item);
    wallet_add(command->world, actor, sale.shop->currency, -sale.price);
    holdings_changed(command->world, actor);
    write_integer(command->result, "price", sale.price);
    return true;
}

const struct command_spec shop_buy_back_command = {
    .op = {"shop.buy_back", "Undoes a sale, for what the shop paid.", .keyed = true,
           .arguments =
               FIELDS(SHOP_FIELD,
                      {AT(shop_arguments, item), FIELD_ITEM,
                       "As `shop.list` has it; or a definition's id, for the latest such sale.",
                       .required = true}),
           .result = PRICE_RESULT},
    .handle = handle_buy_back,
};
