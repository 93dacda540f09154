/* Rarities, affixes and sets. */
#include "base/number.h"
#include "content/kinds/shapes.h"

static void check_rarity(struct reader *reader, void *value) {
    const struct rarity_def *rarity = value;
    check_at_least(reader, "weight", rarity->weight, 0);
    check_at_least(reader, "affixes", rarity->affixes, 0);
    double count = 0;
    if (formula_is_literal(rarity->affixes, &count) &&
        count > (double)(rarity->most[AFFIX_PREFIX] + rarity->most[AFFIX_SUFFIX]))
        reader_error(reader, "affixes", "%g is more than its 'prefixes' and 'suffixes' allow",
                     count);
}

const struct shape rarity_shape = {
    .size = sizeof(struct rarity_def),
    .scope = SCOPE_ACTION | USES_ITEM,
    .check = check_rarity,
    .fields = FIELDS(
        {AT(rarity_def, weight), FIELD_FORMULA,
         "Its share of rolls. The holder is the finder, so magic find is a stat that this reads.",
         .required = true},
        {AT(rarity_def, affixes), FIELD_FORMULA,
         "How many an item gets, as far as its categories have any left.", .fallback = "0"},
        {NAMED("prefixes", rarity_def, most[AFFIX_PREFIX]), FIELD_WHOLE,
         "At most this many are prefixes.", .fallback = "3", .max = AFFIXES_OF_A_KIND_MAX},
        {NAMED("suffixes", rarity_def, most[AFFIX_SUFFIX]), FIELD_WHOLE,
         "At most this many are suffixes.", .fallback = "3", .max = AFFIXES_OF_A_KIND_MAX},
        {AT(rarity_def, value), FIELD_NUMBER, "A factor of an item's `value`.", .fallback = "1"}),
};

static void check_tier(struct reader *reader, void *value) {
    const struct point range = ((const struct tier_def *)value)->range.at;
    if (range.x > range.y || fabs(range.x) > 1e9 || fabs(range.y) > 1e9)
        reader_error(reader, "range", "a range is [least, most], within a billion of 0");
}

static const struct shape tier_shape = {
    .title = "tier",
    .size = sizeof(struct tier_def),
    .check = check_tier,
    .fields = FIELDS(
        {AT(tier_def, range), FIELD_POINT,
         "The least and the most of its value. Each step between is as likely.", .required = true},
        {AT(tier_def, weight), FIELD_NUMBER,
         "Among all the tiers of all the affixes that an item could get.", .fallback = "1",
         .max = 1e12},
        {NAMED("min_level", tier_def, level), FIELD_WHOLE, "The item level that it needs.",
         .fallback = "1", .min = 1, .max = LEVEL_MAX}),
};

static void check_affix(struct reader *reader, void *value) {
    struct affix_def *affix = value;
    grants_check(reader, &affix->grants);
    if (affix->tiers.at && !affix->tiers.count)
        reader_error(reader, "tiers", "needs at least one tier");
    if (!affix->group) affix->group = reader_word(reader, affix->is.id);
    EACH (tier, &affix->tiers) {
        const struct point range = tier->range.at;
        if (number_round_to(range.x, (int)affix->decimals) == range.x &&
            number_round_to(range.y, (int)affix->decimals) == range.y)
            continue;
        reader_error(reader, "tiers", "the range [%g, %g] needs more 'decimals' than %lld", range.x,
                     range.y, (long long)affix->decimals);
    }
}

const struct shape affix_shape = {
    .size = sizeof(struct affix_def),
    .check = check_affix,
    .fields = FIELDS(
        {AT(affix_def, kind), FIELD_CHOICE, "Which of an item's two sets of places it takes.",
         .choices = CHOICES("prefix", "suffix"), .fallback = "\"prefix\"", .shown = true},
        {AT(affix_def, categories), FIELD_WORDS,
         "An item with one of these among its `affix_categories` can roll it."},
        {AT(affix_def, group), FIELD_WORD, "No item has two of one group. By default, its own id."},
        {AT(affix_def, tiers), FIELD_LIST, "They count from 1.", .required = true,
         .shape = &tier_shape},
        {AT(affix_def, decimals), FIELD_WHOLE, "Of its value.", .fallback = "0", .max = 6,
         .shown = true},
        GRANT_FIELDS(affix_def, SCOPE_STAT | USES_AMOUNT, SCOPE_ACTION)),
};

static void check_bonus(struct reader *reader, void *value) {
    grants_check(reader, &((struct set_bonus *)value)->grants);
}

static const struct shape bonus_shape = {
    .title = "perk",
    .size = sizeof(struct set_bonus),
    .check = check_bonus,
    .fields = FIELDS({AT(set_bonus, pieces), FIELD_WHOLE,
                      "It counts from this many different items of the set.", .required = true,
                      .min = 1, .max = 1000, .shown = true},
                     GRANT_FIELDS(set_bonus, SCOPE_STAT, SCOPE_ACTION)),
};

const struct shape set_shape = {
    .size = sizeof(struct set_def),
    .fields = FIELDS({AT(set_def, bonuses), FIELD_LIST, "All that are reached count.",
                      .required = true, .shape = &bonus_shape, .shown = true}),
};

static bool is_in_category(const struct affix_def *affix, const char *wanted) {
    EACH_POINTER (category, &affix->categories) {
        if (category == wanted) return true;
    }
    return false;
}

static void report_empty_category(struct reader *reader, const char *category) {
    struct nearest nearest = {.wanted = category};
    EACH_POINTER (affix, &reader->content->affixes) {
        if (is_in_category(affix, category)) return;
    }
    EACH_POINTER (affix, &reader->content->affixes) {
        EACH_POINTER (other, &affix->categories) nearest_offer(&nearest, other);
    }
    if (!reader->load->incomplete)
        reader_error(reader, "affix_categories", "no affix has the category '%s'%s", category,
                     nearest_hint(&nearest));
}

/* Items with the same categories share one pool. Returns the first such item. */
static const struct item_def *find_pool_owner(struct load *load, struct item_def *item) {
    struct buffer key = {0};
    EACH_POINTER (category, &item->categories) {
        buffer_add_text(&key, category);
        buffer_add_char(&key, ' ');
    }
    const struct item_def *owner = name_map_get(&load->pools, buffer_text(&key));
    if (!owner) name_map_put(&load->pools, arena_copy_text(&load->scratch, key.bytes), item);
    buffer_free(&key);
    return owner ? owner : item;
}

static void fill_pool(struct reader *reader, struct item_def *item) {
    const struct item_def *owner = find_pool_owner(reader->load, item);
    item->pool = owner->pool;
    if (item->pool.count && !reader->problems->errors) return;
    ARRAY(const struct affix_def *) pool = {0};
    EACH_POINTER (category, &item->categories) report_empty_category(reader, category);
    EACH_POINTER (affix, &reader->content->affixes) {
        bool is_allowed = false;
        EACH_POINTER (category, &item->categories) is_allowed |= is_in_category(affix, category);
        if (is_allowed) array_push(&pool, affix);
    }
    item->pool.at =
        arena_copy(reader->arena, pool.at, pool.count * sizeof(const struct affix_def *));
    item->pool.count = pool.count;
    array_free(&pool);
}

static void link_to_base(struct reader *reader, struct item_def *item) {
    struct item_def *base = (struct item_def *)item->base;
    if (!reader_has(reader, "rarity")) reader_error(reader, "base", "'base' needs a 'rarity'");
    if (!reader_read_definition(reader, KIND_ITEM, &base->is) || base->base)
        reader_error(reader, "base", "a base has no 'base' of its own");
    else if (base->size.at.x != item->size.at.x || base->size.at.y != item->size.at.y ||
             base->stack > 1 || item->is_key != base->is_key)
        reader_error(reader, "base", "it must take the same room as '%s', which cannot stack",
                     base->is.id);
    item->next_variant = base->first_variant;
    base->first_variant = item;
}

static void check_own_affixes(struct reader *reader, const struct item_def *item) {
    if (item->affixes.count > FIXED_AFFIXES_MAX) {
        reader_error(reader, "affixes", "an item has at most %d of its own", FIXED_AFFIXES_MAX);
        return;
    }
    for (uint32_t i = 0; i < item->affixes.count; i++) {
        const struct affix_def *affix = item->affixes.at[i];
        for (uint32_t before = 0; affix && affix->group && before < i; before++) {
            const struct affix_def *other = item->affixes.at[before];
            if (other && other->group == affix->group)
                reader_error(reader, "affixes", "'%s' and '%s' are of one group", other->is.id,
                             affix->is.id);
        }
    }
}

void rolling_check_item(struct reader *reader, struct item_def *item) {
    if ((item->categories.count || item->affixes.count || item->base) && item->stack > 1)
        reader_error(reader, "stack", "an item that is rolled cannot stack");
    check_own_affixes(reader, item);
    if (item->categories.count && !item->rarity) fill_pool(reader, item);
    if (item->base) link_to_base(reader, item);
}
