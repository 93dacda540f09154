/* Loot, shops, recipes and trade. */
#include "content/kinds/shapes.h"

const char *const sharing_names[] = {"personal", "party", "shared", "bag", NULL};

enum { SCOPE_PRICE = SCOPE_CONDITION | USES_ITEM };

void goods_check(struct reader *reader, struct goods *goods) {
    check_at_least(reader, "count", goods->count, 0);
    check_at_least(reader, "level", goods->level, 1);
    if ((goods->rolled || goods->rarity || goods->level) && !goods->item &&
        !reader_has(reader, "item"))
        reader_error(reader, NULL, "'roll', 'rarity' and 'level' need an 'item'");
    goods->rolled |= goods->rarity != NULL;
}

static void check_entry(struct reader *reader, void *value) {
    struct loot_entry *entry = value;
    if (reader_has(reader, "item") + reader_has(reader, "currency") + reader_has(reader, "table") !=
        1)
        reader_error(reader, NULL, "an entry needs exactly one of 'item', 'currency' and 'table'");
    check_at_least(reader, "weight", entry->weight, 0);
    if (entry->always && reader_has(reader, "weight"))
        reader_error(reader, "weight", "an entry that drops 'always' has no 'weight'");
    goods_check(reader, &entry->goods);
    if (!reader_has(reader, "roll")) entry->goods.rolled = true;
    if (entry->table && !reader_read_definition(reader, KIND_LOOT, &entry->table->is))
        reader_error(reader, "table", "a loop: the table '%s' would contain itself",
                     entry->table->is.id);
}

static const struct shape entry_shape = {
    .title = "drop",
    .size = sizeof(struct loot_entry),
    .check = check_entry,
    .fields = FIELDS(
        {NAMED("item", loot_entry, goods.item), FIELD_REF,
         "An item. It is rolled, unless `roll` is false.", .kind = KIND_ITEM},
        {NAMED("currency", loot_entry, goods.currency), FIELD_REF, "Or a currency.",
         .kind = KIND_CURRENCY},
        {AT(loot_entry, table), FIELD_REF, "Or another table, to draw from `count` times.",
         .kind = KIND_LOOT},
        {NAMED("count", loot_entry, goods.count), FIELD_FORMULA, "How many.", .fallback = "1"},
        {AT(loot_entry, weight), FIELD_FORMULA, "Its share of each pick.", .fallback = "1"},
        {AT(loot_entry, always), FIELD_BOOL, "It drops besides the picks."},
        {AT(loot_entry, when), FIELD_FORMULA, "It is in the table only if this holds."},
        ROLL_FIELDS(loot_entry, goods)),
};

static void check_loot(struct reader *reader, void *value) {
    const struct loot_def *loot = value;
    check_at_least(reader, "picks", loot->picks, 0);
    check_at_least(reader, "nothing", loot->nothing, 0);
}

const struct shape loot_shape = {
    .size = sizeof(struct loot_def),
    .scope = SCOPE_ACTION | USES_ITEM,
    .check = check_loot,
    .fields = FIELDS(
        {AT(loot_def, entries), FIELD_LIST, "What it holds.", .required = true,
         .shape = &entry_shape},
        {AT(loot_def, picks), FIELD_FORMULA, "How often one is drawn by weight.", .fallback = "1"},
        {AT(loot_def, nothing), FIELD_FORMULA, "The weight of drawing nothing.", .fallback = "0"},
        {AT(loot_def, distinct), FIELD_BOOL, "No entry is drawn twice."}),
};

const struct shape ground_shape = {
    .size = sizeof(struct ground_def),
    .fields = FIELDS(
        {AT(ground_def, sharing), FIELD_CHOICE,
         "A kill drops loot for each credited player alone; once, for the killer's "
         "party; once, for anyone; or straight into each one's bag.",
         .choices = sharing_names, .fallback = "\"personal\"", .shown = true},
        {NAMED("lasts", ground_def, lasts_ms), FIELD_SECONDS,
         "How long something lies on the ground.", .fallback = "120", .min = SHORTEST_SECONDS},
        {AT(ground_def, range), FIELD_NUMBER, "From how far it can be picked up.",
         .fallback = "2.5", .shown = true},
        {AT(ground_def, dropping), FIELD_BOOL, "Players may drop items, for anyone to pick up.",
         .fallback = "true", .shown = true}),
};

const struct shape trade_shape = {
    .size = sizeof(struct trade_def),
    .fields = FIELDS({AT(trade_def, allowed), FIELD_BOOL, "Players may trade.", .fallback = "true",
                      .shown = true},
                     {AT(trade_def, range), FIELD_NUMBER,
                      "How near they must be, to open a trade and to accept it.", .fallback = "10",
                      .shown = true}),
};

static void check_offer(struct reader *reader, void *value) {
    struct offer_def *offer = value;
    check_at_least(reader, "price", offer->price, 0);
    if (!reader_has(reader, "item")) {
        offer->goods.item = content_find(reader->content, KIND_ITEM, offer->id);
        if (!offer->goods.item && !reader->load->incomplete &&
            !(reader_has(reader, "actions") && reader_has(reader, "price")))
            reader_error(
                reader, NULL,
                "no item has this id, so the offer needs an 'item', or 'actions' and a 'price'");
    }
    goods_check(reader, &offer->goods);
    if (offer->goods.item && !offer->goods.item->value && !reader_has(reader, "price"))
        reader_error(reader, NULL, "'%s' has no 'value', so the offer needs a 'price'",
                     offer->goods.item->is.id);
    if (offer->restock_ms && !reader_has(reader, "stock"))
        reader_error(reader, "restock", "'restock' needs a 'stock'");
    if (offer->stock) offer->shelf = reader->load->content->stocked_offers++;
}

static const struct shape offer_shape = {
    .title = "offer",
    .size = sizeof(struct offer_def),
    .check = check_offer,
    .fields = FIELDS(
        {NAMED("item", offer_def, goods.item), FIELD_REF,
         "What is sold. By default, the item with the offer's id.", .kind = KIND_ITEM},
        {NAMED("count", offer_def, goods.count), FIELD_FORMULA, "How many one purchase gives.",
         .fallback = "1", .scope = SCOPE_CONDITION},
        {AT(offer_def, price), FIELD_FORMULA,
         "Of one purchase, rounded up. By default, the shop's `price` of each item.",
         .scope = SCOPE_PRICE},
        {AT(offer_def, currency), FIELD_REF, "In place of the shop's.", .kind = KIND_CURRENCY},
        {AT(offer_def, stock), FIELD_WHOLE,
         "How many purchases there are for everyone. It is full after a restart. With none, there "
         "is no end.",
         .min = 1, .max = 1e9},
        {NAMED("restock", offer_def, restock_ms), FIELD_SECONDS, "One comes back in this time.",
         .min = SHORTEST_SECONDS},
        {NAMED("requires", offer_def, requirement), FIELD_FORMULA, "Must hold to buy it.",
         .scope = SCOPE_CONDITION},
        ROLL_FIELDS(offer_def, goods),
        {AT(offer_def, actions), FIELD_ACTIONS,
         "Runs for each purchase, as part of it. With this, an offer whose terms are not constant "
         "is bought one at a time.",
         .scope = SCOPE_ACTION | FORBIDS_WAIT}),
};

static void check_shop(struct reader *reader, void *value) {
    struct shop_def *shop = value;
    if (!reader_has(reader, "currency") && reader->content->currencies.count)
        shop->currency = reader->content->currencies.at[0];
    if (!reader->content->currencies.count && !reader->load->incomplete)
        reader_error(reader, NULL, "a shop needs a currency, and the game has none");
    if (shop->offers.count > OFFERS_MAX)
        reader_error(reader, "offers", "a shop has at most %d offers", OFFERS_MAX);
    check_at_least(reader, "price", shop->price, 0);
    check_at_least(reader, "buys", shop->buys, 0);
    EACH (offer, &shop->offers) {
        if (!offer->currency) offer->currency = shop->currency;
    }
}

const struct shape shop_shape = {
    .size = sizeof(struct shop_def),
    .scope = SCOPE_CONDITION,
    .check = check_shop,
    .fields = FIELDS(
        {AT(shop_def, keeper), FIELD_REF, "Who must be near. With none, it is open anywhere.",
         .kind = KIND_ACTOR, .shown = true},
        {AT(shop_def, currency), FIELD_REF, "By default, the game's first.", .kind = KIND_CURRENCY,
         .shown = true},
        {NAMED("requires", shop_def, requirement), FIELD_FORMULA, "Must hold to use it."},
        {AT(shop_def, price), FIELD_FORMULA, "What it asks for one item.",
         .fallback = "\"item_value()\"", .scope = SCOPE_PRICE},
        {AT(shop_def, buys), FIELD_FORMULA,
         "What it pays for one item, rounded down. With none, it buys nothing.",
         .scope = SCOPE_PRICE},
        {AT(shop_def, buy_back), FIELD_WHOLE,
         "How many of its last sales a player can undo, until it leaves the world.",
         .fallback = "12", .max = 100},
        {AT(shop_def, offers), FIELD_MAP, "What it sells.", .shape = &offer_shape}),
};

static void check_recipe(struct reader *reader, void *value) {
    const struct recipe_def *recipe = value;
    EACH (amount, &recipe->takes) check_at_least(reader, "takes", amount->formula, 0);
    EACH (amount, &recipe->costs) check_at_least(reader, "costs", amount->formula, 0);
    EACH (amount, &recipe->gives) check_at_least(reader, "gives", amount->formula, 0);
    if (!reader_has(reader, "gives") && !reader_has(reader, "actions"))
        reader_error(reader, NULL, "a recipe needs 'gives' or 'actions'");
    if (!reader_has(reader, "takes") && !reader_has(reader, "costs") &&
        !reader_has(reader, "requires"))
        reader_warning(reader, NULL,
                       "this recipe takes nothing, so anyone can craft it without end");
}

const struct shape recipe_shape = {
    .size = sizeof(struct recipe_def),
    .scope = SCOPE_CONDITION,
    .check = check_recipe,
    .fields = FIELDS(
        {AT(recipe_def, station), FIELD_REF, "Who or what must be near.", .kind = KIND_ACTOR,
         .shown = true},
        {NAMED("requires", recipe_def, requirement), FIELD_FORMULA, "Must hold.", .shown = true},
        {AT(recipe_def, takes), FIELD_AMOUNTS,
         "Items from the bag. Plain ones go before rolled ones.", .kind = KIND_ITEM, .shown = true},
        {AT(recipe_def, costs), FIELD_AMOUNTS, "Currency.", .kind = KIND_CURRENCY, .shown = true},
        {AT(recipe_def, gives), FIELD_AMOUNTS, "Items.", .kind = KIND_ITEM, .shown = true},
        {AT(recipe_def, actions), FIELD_ACTIONS,
         "Runs for each that is crafted; use `give` here for a rolled item. With this, a recipe "
         "whose terms are not constant is crafted one at a time.",
         .scope = SCOPE_ACTION | FORBIDS_WAIT}),
};
