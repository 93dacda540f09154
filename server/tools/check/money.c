/* Loops of buying, crafting and selling that make money, at the prices that a new character gets.
 *
 * Each purchase, recipe and sale is an exchange of some goods for others, where currencies are
 * goods too. For each currency, the least cost of every good is found as shortest paths are. A loop
 * is an exchange whose outputs sell for more than its inputs cost. Exchanges that may run out or
 * change their terms are left out. */
#include "base/number.h"
#include "content/formula_tree.h"
#include "game/economy/shops.h"
#include "game/items/rolling.h"
#include "game/scene.h"
#include "game/world/presence.h"
#include "tools/check/design.h"

enum { STEPS_MAX = 16, ROUTE_BYTES_MAX = 600 };
#define MARGIN (1 + 1e-9)

struct lot {
    const struct definition *of;
    double count;
};

struct exchange {
    const struct definition *at; /* a shop or a recipe */
    ARRAY(struct lot) takes, gives;
    bool is_sale;
};

struct worth {
    double cost, bid;
    const struct exchange *made_by, *sold_by;
};

struct market {
    struct reader *reader;
    struct scene scene;
    ARRAY(struct exchange) exchanges;
    struct worth *worths; /* of each item, then each currency */
    const struct definition *currency;
};

static struct worth *worth_of(const struct market *market, const struct definition *good) {
    const uint32_t items = market->reader->content->items.count;
    return &market->worths[good->index + (good->kind == KIND_CURRENCY ? items : 0)];
}

static bool asks_of_play(const struct formula_node *node) {
    EACH_POINTER (child, &node->children) {
        if (asks_of_play(child)) return true;
    }
    if (node->kind == NODE_CALL) return asks_of_play(node->body->root);
    return node->kind == NODE_QUESTION && !(node->question.spec->uses & USES_ITEM);
}

/* It asks a question whose answer a round of the loop may change. */
static bool may_change(const struct formula *term) {
    return term && asks_of_play(term->root);
}

static void add_trade(struct market *market, const struct shop_def *shop, struct lot taken,
                      struct lot given) {
    struct exchange exchange = {&shop->is, .is_sale = taken.of->kind == KIND_ITEM};
    array_push(&exchange.takes, taken);
    array_push(&exchange.gives, given);
    array_push(&market->exchanges, exchange);
}

static void add_offers(struct market *market, const struct shop_def *shop) {
    EACH (offer, &shop->offers) {
        if (!offer->goods.item || offer->stock || offer->actions.count ||
            goods_are_rolled(&offer->goods) || may_change(offer->goods.count) ||
            may_change(offer->price ? offer->price : shop->price))
            continue;
        const struct quote quote = shop_quote(&market->scene, shop, offer);
        if (quote.count)
            add_trade(market, shop, (struct lot){&offer->currency->is, (double)quote.price},
                      (struct lot){&offer->goods.item->is, (double)quote.count});
    }
}

static void add_recipe(struct market *market, const struct recipe_def *recipe) {
    const struct amounts *sides[] = {&recipe->takes, &recipe->costs, &recipe->gives};
    struct exchange exchange = {&recipe->is};
    bool is_steady = !recipe->actions.count && !may_change(recipe->requirement);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        EACH (amount, sides[i]) {
            const struct lot lot = {amount->of, (double)number_to_count(formula_value(
                                                    amount->formula, &market->scene))};
            is_steady &= !may_change(amount->formula);
            if (lot.count > 0 && sides[i] == &recipe->gives) array_push(&exchange.gives, lot);
            else if (lot.count > 0) array_push(&exchange.takes, lot);
        }
    }
    if (!is_steady) exchange.gives.count = 0;
    array_push(&market->exchanges, exchange);
}

/* The best bid in that currency, for each item that an exchange gives. */
static void add_sales(struct market *market, const struct currency_def *currency,
                      const bool *is_made) {
    const struct content *content = market->reader->content;
    ARRAY(const struct shop_def *) buyers = {0};
    EACH_POINTER (shop, &content->shops) {
        if (shop->currency == currency && shop->buys && !may_change(shop->buys))
            array_push(&buyers, shop);
    }
    EACH_POINTER (item, &content->items) {
        const struct shop_def *best = NULL;
        int64_t most = 0;
        for (uint32_t i = 0; is_made[item->is.index] && item->value && i < buyers.count; i++) {
            int64_t price = 0;
            struct error refusal;
            const struct item one = {.def = item, .count = 1};
            if (!shop_bid(&market->scene, buyers.at[i], &one, &price, &refusal) || price <= most)
                continue;
            best = buyers.at[i];
            most = price;
        }
        if (best)
            add_trade(market, best, (struct lot){&item->is, 1},
                      (struct lot){&currency->is, (double)most});
    }
    array_free(&buyers);
}

static void list_exchanges(struct market *market) {
    const struct content *content = market->reader->content;
    bool *is_made = memory_new(content->items.count + 1, sizeof *is_made);
    EACH_POINTER (shop, &content->shops) add_offers(market, shop);
    EACH_POINTER (recipe, &content->recipes) add_recipe(market, recipe);
    EACH (exchange, &market->exchanges) {
        EACH (lot, &exchange->gives) is_made[lot->of->index] = true;
    }
    EACH_POINTER (currency, &content->currencies) add_sales(market, currency, is_made);
    free(is_made);
}

static double cost_of(const struct market *market, const struct exchange *exchange) {
    double cost = 0;
    EACH (lot, &exchange->takes) {
        if (lot->count > 0) cost += lot->count * worth_of(market, lot->of)->cost;
    }
    return cost;
}

/* True if it found a cheaper way to something. */
static bool lower_costs(struct market *market) {
    bool lowered = false;
    EACH (exchange, &market->exchanges) {
        const double cost = cost_of(market, exchange);
        EACH (lot, &exchange->gives) {
            struct worth *worth = worth_of(market, lot->of);
            if (lot->of == market->currency || !(cost / lot->count * MARGIN < worth->cost))
                continue;
            worth->cost = cost / lot->count;
            worth->made_by = exchange;
            lowered = true;
        }
    }
    return lowered;
}

/* Its steps in order, after those that lead to it. */
static void add_route(const struct market *market, struct buffer *out,
                      const struct exchange *exchange, int depth) {
    if (!exchange || depth > STEPS_MAX || out->length > ROUTE_BYTES_MAX) return;
    struct buffer step = {0};
    if (exchange->at->kind == KIND_RECIPE) buffer_format(&step, "craft '%s', ", exchange->at->id);
    else
        buffer_format(&step, "%s '%s' at '%s', ", exchange->is_sale ? "sell" : "buy",
                      (exchange->is_sale ? exchange->takes.at : exchange->gives.at)->of->id,
                      exchange->at->id);
    EACH (lot, &exchange->takes) {
        if (strstr(buffer_text(out), buffer_text(&step))) break;
        add_route(market, out, worth_of(market, lot->of)->made_by,
                  depth + (int)exchange->takes.count);
    }
    if (out->length <= ROUTE_BYTES_MAX && !strstr(buffer_text(out), buffer_text(&step)))
        buffer_add(out, step.bytes, step.length);
    buffer_free(&step);
}

static bool pays(const struct market *market, const struct exchange *exchange, double *income) {
    *income = 0;
    EACH (lot, &exchange->gives) *income += lot->count * worth_of(market, lot->of)->bid;
    return *income > cost_of(market, exchange) * MARGIN;
}

static void report_loop(const struct market *market, const struct exchange *exchange,
                        double income) {
    struct buffer route = {0};
    add_route(market, &route, exchange, 0);
    EACH (lot, &exchange->gives) {
        const struct exchange *sale = worth_of(market, lot->of)->sold_by;
        if (sale) buffer_format(&route, "sell '%s' at '%s', ", lot->of->id, sale->at->id);
    }
    design_go_to(market->reader, exchange->at);
    reader_warning(market->reader, NULL, "a loop makes money: %sand %.6g %s has become %.6g",
                   buffer_text(&route), cost_of(market, exchange), market->currency->id, income);
    buffer_free(&route);
}

static void check_currency(struct market *market, const struct currency_def *currency) {
    const struct content *content = market->reader->content;
    market->currency = &currency->is;
    for (uint32_t i = 0; i < content->items.count + content->currencies.count; i++)
        market->worths[i] = (struct worth){.cost = INFINITY};
    worth_of(market, market->currency)->cost = 1;
    EACH (exchange, &market->exchanges) {
        if (!exchange->is_sale || exchange->gives.at->of != market->currency) continue;
        worth_of(market, exchange->takes.at->of)->bid = exchange->gives.at->count;
        worth_of(market, exchange->takes.at->of)->sold_by = exchange;
    }
    for (int step = 0; step < STEPS_MAX && lower_costs(market);) step++;
    EACH (exchange, &market->exchanges) {
        double income = 0;
        if (pays(market, exchange, &income)) report_loop(market, exchange, income);
    }
}

void design_check_money(struct reader *reader) {
    static const struct actor_def plain = {.is.id = "nobody", .level = 1};
    const struct content *content = reader->content;
    if (!content->shops.count || !content->game.start.zone) return; /* nowhere for a customer */
    const struct actor_def *class = content->game.start.class ? content->game.start.class : &plain;
    struct world *world = world_create(content, 1, (struct id_block){1, INT64_MAX}, 0);
    struct market market = {reader, scene_of(world, character_create(world, 1, "Customer", class)),
                            .worths = memory_new(content->items.count + content->currencies.count,
                                                 sizeof(struct worth))};
    list_exchanges(&market);
    EACH_POINTER (currency, &content->currencies) check_currency(&market, currency);
    EACH (exchange, &market.exchanges) {
        array_free(&exchange->takes);
        array_free(&exchange->gives);
    }
    array_free(&market.exchanges);
    free(market.worths);
    world_destroy(world);
}
