#include "tools/drops/listing.h"

enum { SHEET_DROPS, SHEET_RARITIES, SHEET_ROLLS };

#define SWEPT_COLUMN \
    { "swept", NULL, COLUMN_NUMBER, .is_optional = true }
#define ODDS_COLUMNS \
    {"chance", "chance", COLUMN_SHARE, true}, {"one_in", "one in", COLUMN_NUMBER}, \
        {"mean", "per draw", COLUMN_NUMBER, true}, { \
        "method", "method" \
    }

static const struct sheet_column drop_columns[] = {SWEPT_COLUMN,     {"kind", "kind"}, {"id", "id"},
                                                   {"name", "name"}, ODDS_COLUMNS,     {0}};
static const struct sheet_column rarity_columns[] = {
    SWEPT_COLUMN, {"rarity", "rarity"}, ODDS_COLUMNS, {0}};
static const struct sheet_column roll_columns[] = {
    SWEPT_COLUMN, {"item", "item"}, {"rarity", "rarity"}, ODDS_COLUMNS, {0}};

void listing_open(struct listing *listing, const char *swept) {
    *listing = (struct listing){
        .report = {.sheets = {{"drops", "Drops", drop_columns, swept},
                              {"rarities", "Any item of a rarity", rarity_columns, swept},
                              {"rolls", "Each item by rarity", roll_columns, swept}},
                   .unprinted = 1U << SHEET_ROLLS},
        .goods = {"Chance in one draw", swept, COLUMN_SHARE},
        .rarities = {"Chance of an item of each rarity", swept, COLUMN_SHARE},
        .swept = swept};
}

static const struct definition *goods_of(const struct loot_outcome *outcome) {
    return outcome->item ? &outcome->item->is : outcome->currency ? &outcome->currency->is : NULL;
}

/* The likeliest first, and then in the content's order. */
static int compare_outcomes(const void *left, const void *right) {
    const struct loot_outcome *pair[] = {left, right};
    const double lead = pair[0]->chance.value - pair[1]->chance.value;
    if (fabs(lead) > 1e-12 * pair[0]->chance.value) return lead > 0 ? -1 : 1;
    uint64_t places[2] = {0};
    for (int i = 0; i < 2; i++) {
        const struct definition *goods = goods_of(pair[i]);
        if (goods) places[i] = (uint64_t)goods->kind << 56U | (uint64_t)goods->index << 28U;
        if (pair[i]->rarity) places[i] += 1 + pair[i]->rarity->is.index;
    }
    return (places[0] > places[1]) - (places[0] < places[1]);
}

static void add_odds(struct sheet *sheet, const struct loot_outcome *outcome) {
    sheet_add_estimate(sheet, outcome->chance);
    sheet_add_number(sheet, outcome->chance.value > 0 ? 1 / outcome->chance.value : NAN);
    sheet_add_estimate(sheet, outcome->mean);
    sheet_add_text(sheet, outcome->is_exact ? "exact" : "sampled");
}

static void add_mark(const struct listing *listing, struct plot *plot, const struct definition *def,
                     double swept, struct estimate chance) {
    const char *label = definition_label(def);
    plot_add(plot, *listing->swept ? (struct mark){def->id, NULL, swept, chance}
                                   : (struct mark){NULL, label, 0, chance});
}

static void add_outcome(struct listing *listing, const struct loot_outcome *outcome, double swept) {
    const struct definition *goods = goods_of(outcome);
    const struct rarity_def *rarity = outcome->rarity;
    if (goods && rarity && outcome->chance.value == 0) return;
    struct sheet *sheet = &listing->report.sheets[!rarity ? SHEET_DROPS
                                                  : goods ? SHEET_ROLLS
                                                          : SHEET_RARITIES];
    sheet_add_number(sheet, swept);
    if (!rarity) sheet_add_text(sheet, outcome->item ? "item" : "currency");
    if (goods) sheet_add_text(sheet, goods->id);
    sheet_add_text(sheet, rarity ? rarity->is.id : goods ? goods->name : NULL);
    add_odds(sheet, outcome);
    if (!rarity && goods) add_mark(listing, &listing->goods, goods, swept, outcome->chance);
    if (rarity && !goods)
        add_mark(listing, &listing->rarities, &rarity->is, swept, outcome->chance);
}

static double rest_of(double chance) {
    return chance > 1 - 1e-13 ? 0 : 1 - chance;
}

void listing_add(struct listing *listing, struct odds *odds, double swept) {
    const struct loot_outcome anything = odds->outcomes.at[0];
    array_remove(&odds->outcomes, 0);
    array_sort(&odds->outcomes, compare_outcomes);
    EACH (outcome, &odds->outcomes) add_outcome(listing, outcome, swept);
    struct sheet *sheet = &listing->report.sheets[SHEET_DROPS];
    sheet_add_number(sheet, swept);
    sheet_add_text(sheet, "nothing");
    sheet_add_text(sheet, NULL);
    sheet_add_text(sheet, NULL);
    add_odds(sheet, &(struct loot_outcome){.is_exact = anything.is_exact,
                                           .chance = {rest_of(anything.chance.value),
                                                      rest_of(anything.chance.high),
                                                      rest_of(anything.chance.low)},
                                           .mean = {NAN, NAN, NAN}});
}

void listing_finish(struct listing *listing) {
    if (*listing->swept) {
        plot_drop_level_lines(&listing->goods);
        listing->goods.title = "Chance in one draw, of what changes by over 2%";
        listing->goods.is_logarithmic = listing->rarities.is_logarithmic = true;
    }
    void (*write)(struct buffer *, struct plot *) =
        *listing->swept ? plot_write_lines : plot_write_bars;
    write(&listing->report.plots, &listing->goods);
    write(&listing->report.plots, &listing->rarities);
}
