/* Currencies, slots, items, and what items are rolled from. */
#pragma once

#include "content/definitions/core.h"

struct currency_def {
    struct definition is;
    int64_t max;
    bool tradable, of_run;
};

enum aspect_kind { ASPECT_NONE, ASPECT_KEY, ASPECT_OTHER };

struct slot_def {
    struct definition is;
    const char *takes;
    enum aspect_kind aspect;
};

enum affix_kind { AFFIX_PREFIX, AFFIX_SUFFIX, AFFIX_KIND_COUNT };
enum { AFFIXES_OF_A_KIND_MAX = 8, FIXED_AFFIXES_MAX = 16 };

struct rarity_def {
    struct definition is;
    const struct formula *weight, *affixes;
    int64_t most[AFFIX_KIND_COUNT];
    double value;
};

struct tier_def {
    struct optional_point range;
    double weight;
    int64_t level;
};

struct affix_def {
    struct definition is;
    enum affix_kind kind;
    LIST(const char *) categories;
    const char *group;
    LIST(const struct tier_def) tiers;
    int64_t decimals;
    struct grants grants;
};

struct set_bonus {
    int64_t pieces;
    struct grants grants;
};

struct set_def {
    struct definition is;
    LIST(const struct set_bonus) bonuses;
};

enum binding { BINDS_NEVER, BINDS_ON_EQUIP, BINDS_ON_PICKUP };
extern const char *const binding_names[];

struct aspect_tier {
    int64_t xp;
    struct amounts costs;
    const struct formula *requirement;
    struct grants grants;
};

struct item_def {
    struct definition is;
    const char *slot;
    int64_t stack;
    struct optional_point size;
    const struct formula *requirement, *value;
    struct grants grants;
    struct script on_use;
    bool consumed, is_key, is_relic, of_run;
    enum aspect_kind aspect; /* that of its slot */
    struct amounts stats;
    LIST(const struct aspect_tier) tiers;
    enum binding binds;
    LIST(const struct slot_def *) fits, blocks;
    const struct set_def *set;

    LIST(const char *) categories;
    LIST(const struct affix_def *) affixes,
        pool; /* those that it always has; those that it may roll */
    const struct rarity_def *rarity;
    const struct item_def *base;
    double weight;
    int64_t level;
    const struct item_def *first_variant, *next_variant; /* of those with this as their base */
};

/* A bag of slots is one row, in which every item takes one cell. */
struct container_def {
    int64_t slots;
    struct optional_point grid;
    uint32_t width, height;
};
