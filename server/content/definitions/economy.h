/* Loot, shops and recipes. */
#pragma once

#include "content/definitions/items.h"

enum { OFFERS_MAX = 200 };

/* Some of an item or a currency, and how an item is rolled. */
struct goods {
    const struct item_def *item;
    const struct currency_def *currency;
    const struct formula *count, *level;
    const struct rarity_def *rarity;
    bool rolled;
};

struct loot_entry {
    struct goods goods;
    const struct loot_def *table;
    const struct formula *weight, *when;
    bool always;
};

struct loot_def {
    struct definition is;
    const struct formula *picks, *nothing;
    bool distinct;
    LIST(const struct loot_entry) entries;
};

enum sharing { LOOT_PERSONAL, LOOT_PARTY, LOOT_SHARED, LOOT_BAG };
extern const char *const sharing_names[];

struct ground_def {
    enum sharing sharing;
    int64_t lasts_ms;
    double range;
    bool dropping;
};

struct offer_def {
    const char *id;
    struct goods goods;
    const struct currency_def *currency;
    const struct formula *price, *requirement;
    int64_t stock, restock_ms;
    uint32_t shelf; /* its index among the game's offers that have a stock */
    struct script actions;
};

struct shop_def {
    struct definition is;
    const struct actor_def *keeper;
    const struct currency_def *currency;
    const struct formula *requirement, *price, *buys;
    int64_t buy_back;
    LIST(struct offer_def) offers;
};

struct recipe_def {
    struct definition is;
    const struct actor_def *station;
    const struct formula *requirement;
    struct amounts takes, costs, gives;
    struct script actions;
};

struct stash_def {
    struct container_def container;
    const struct actor_def *keeper;
    const struct formula *requirement;
};

struct trade_def {
    bool allowed;
    double range;
};
