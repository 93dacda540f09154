/* Exact odds. The rules of economy/loot.c and items/rolling.c are restated here as arithmetic, and
 * the tests hold the two against each other.
 *
 * Each table is first weighed once. Then, for one outcome at a time, each part of a draw is reduced
 * to two numbers: the chance that it gives none of it, and how many it gives on average. Parts are
 * independent, so the first multiply and the second add. */
#include "base/number.h"
#include "game/items/goods.h"
#include "game/items/rolling.h"
#include "tools/drops/odds.h"
#include "tools/drops/spread.h"

/* A `distinct` table is worked out over every subset of its entries. */
enum { DISTINCT_ENTRIES_MAX = 14, WORK_MAX = 200000000 };
#define WEIGHT_MAX 1e15

/* What one of an entry's items turns out as. */
struct item_turn {
    const struct item_def *item;
    const struct rarity_def *rarity;
    double chance;
};

struct weighed_entry {
    const struct loot_entry *def;
    bool is_known; /* its count and its turns are */
    double present, weight;
    struct spread count;
    ARRAY(struct item_turn) turns;
};

/* `some` is kept in place of the chance of none, which would round away long odds. */
struct yield {
    double some, mean;
    bool is_known, is_possible;
};

struct weighed {
    bool is_weighed, is_known; /* the second: its weights and picks are */
    struct weighed_entry *entries;
    ARRAY(const struct weighed_entry *) picked; /* those with a weight */
    double nothing, total;
    struct spread picks;
    double *subsets; /* for `distinct`: the chance that just these are picked */
    const struct loot_outcome *asked;
    struct yield yield; /* of that */
};

struct scales {
    struct odds *odds;
    const struct scene *scene;
    struct weighed *tables;
    int64_t work_left;
};

static bool is_random(const struct formula *formula) {
    return formula && (formula->uses & USES_RANDOM);
}

static double weight_of(const struct formula *formula, const struct scene *scene, bool *is_known) {
    *is_known &= !is_random(formula);
    return is_random(formula) ? 1 : number_clamp(formula_value(formula, scene), 0, WEIGHT_MAX);
}

static double variant_weight(const struct item_def *variant, const struct rarity_def *rarity,
                             double level) {
    return variant->rarity == rarity && (double)variant->level <= level
               ? number_clamp(variant->weight, 0, WEIGHT_MAX)
               : 0;
}

static void add_variants(struct weighed_entry *entry, const struct rarity_def *rarity, double level,
                         double chance) {
    const struct item_def *base = entry->def->goods.item;
    double total = 0;
    for (const struct item_def *each = base->first_variant; each; each = each->next_variant)
        total += variant_weight(each, rarity, level);
    array_push(&entry->turns, (struct item_turn){base, rarity, total > 0 ? 0 : chance});
    for (const struct item_def *each = base->first_variant; each; each = each->next_variant) {
        const double share = total > 0 ? variant_weight(each, rarity, level) / total : 0;
        if (each->rarity == rarity)
            array_push(&entry->turns, (struct item_turn){each, rarity, chance * share});
    }
}

static void add_turns(struct weighed_entry *entry, const struct scene *finding) {
    const struct goods *goods = &entry->def->goods;
    if (!goods_are_rolled(goods) || !goods->rolled || goods->item->rarity) {
        array_push(&entry->turns,
                   (struct item_turn){goods->item, goods->item ? goods->item->rarity : NULL, 1});
        return;
    }
    struct scene scene = *finding;
    scene.item.level = goods_level(finding, goods);
    entry->is_known &= !is_random(goods->level);
    double total = 0;
    EACH_POINTER (rarity, &scene.content->rarities) {
        if (!goods->rarity) total += weight_of(rarity->weight, &scene, &entry->is_known);
    }
    if (total == 0) add_variants(entry, goods->rarity, scene.item.level, 1);
    EACH_POINTER (rarity, &scene.content->rarities) {
        if (total > 0)
            add_variants(entry, rarity, scene.item.level,
                         weight_of(rarity->weight, &scene, &entry->is_known) / total);
    }
}

/* False if the chance that it is in the table is not known. */
static bool weigh_presence(struct weighed_entry *entry, const struct scene *scene) {
    struct spread when = {0};
    const bool is_known = !entry->def->when || spread_of(entry->def->when, scene, &when);
    entry->present = !entry->def->when || !is_known;
    EACH (each, &when) {
        if (is_known && number_compare(each->value, 0) != 0) entry->present += each->chance;
    }
    array_free(&when);
    return is_known;
}

static void weigh(struct scales *scales, const struct loot_def *def);

static void weigh_entry(struct scales *scales, struct weighed *table, struct weighed_entry *entry) {
    const struct loot_entry *def = entry->def;
    entry->is_known = weigh_presence(entry, scales->scene);
    entry->is_known &= spread_of(def->goods.count, scales->scene, &entry->count);
    if (!def->always && entry->present > 0) {
        table->is_known &= !is_random(def->when);
        entry->weight = weight_of(def->weight, scales->scene, &table->is_known);
        table->total += entry->weight;
        if (entry->weight > 0) array_push(&table->picked, entry);
    }
    if (def->table) weigh(scales, def->table);
    else add_turns(entry, scales->scene);
    EACH (turn, &entry->turns) {
        odds_outcome(scales->odds, turn->item, def->goods.currency, NULL);
        if (turn->rarity) odds_outcome(scales->odds, turn->item, NULL, turn->rarity);
        if (turn->rarity) odds_outcome(scales->odds, NULL, NULL, turn->rarity);
    }
}

/* A pick only adds to a subset, so going down from the fullest lets one array serve. */
static void pick_once_more(const struct weighed *table, double *chances) {
    const uint32_t count = table->picked.count;
    for (uint32_t subset = 1U << count; subset--;) {
        double left = table->nothing;
        for (uint32_t i = 0; i < count; i++)
            left += subset >> i & 1U ? 0 : table->picked.at[i]->weight;
        if (left == 0) continue;
        for (uint32_t i = 0; i < count; i++) {
            if (!(subset >> i & 1U))
                chances[subset | 1U << i] += chances[subset] * table->picked.at[i]->weight / left;
        }
        chances[subset] *= table->nothing / left;
    }
}

static bool weigh_subsets(struct scales *scales, struct weighed *table) {
    if (table->picked.count > DISTINCT_ENTRIES_MAX) return false;
    const uint32_t subsets = 1U << table->picked.count;
    double *chances = memory_new(subsets, sizeof *chances);
    table->subsets = memory_new(subsets, sizeof *table->subsets);
    chances[0] = 1;
    int64_t made = 0;
    EACH (picks, &table->picks) { /* fewest first */
        for (; made < whole_min(number_to_count(picks->value), STEP_WORK_MAX) &&
               scales->work_left > 0;
             made++) {
            pick_once_more(table, chances);
            scales->work_left -= (int64_t)subsets * table->picked.count;
        }
        for (uint32_t i = 0; i < subsets; i++) table->subsets[i] += picks->chance * chances[i];
    }
    free(chances);
    return scales->work_left > 0;
}

static void weigh(struct scales *scales, const struct loot_def *def) {
    struct weighed *table = &scales->tables[def->is.index];
    if (table->is_weighed) return;
    table->is_weighed = true;
    table->is_known = spread_of(def->picks, scales->scene, &table->picks);
    table->total = table->nothing = weight_of(def->nothing, scales->scene, &table->is_known);
    table->entries = memory_new(def->entries.count, sizeof *table->entries);
    for (uint32_t i = 0; i < def->entries.count; i++) {
        table->entries[i].def = &def->entries.at[i];
        weigh_entry(scales, table, &table->entries[i]);
    }
    const bool picks_once =
        table->picks.count && number_to_count(table->picks.at[table->picks.count - 1].value) <= 1;
    if (def->distinct && table->is_known && !picks_once)
        table->is_known = weigh_subsets(scales, table);
}

static double either(double a, double b) {
    return a + b - a * b;
}

static struct yield repeat(struct yield one, const struct spread *times) {
    struct yield all = {.is_known = one.is_known, .is_possible = one.is_possible};
    EACH (each, times) {
        const double count = (double)number_to_count(each->value);
        if (count > 0) all.some += each->chance * -expm1(count * log1p(-fmin(1, one.some)));
        all.mean += each->chance * count * one.mean;
    }
    return all;
}

static bool answers_to(const struct weighed_entry *entry, const struct item_turn *turn,
                       const struct loot_outcome *asked) {
    return (!asked->item || asked->item == turn->item) &&
           (!asked->currency || asked->currency == entry->def->goods.currency) &&
           (!asked->rarity || asked->rarity == turn->rarity);
}

static struct yield table_yield(struct scales *scales, const struct loot_def *def,
                                const struct loot_outcome *asked);

/* Once it has been picked. */
static struct yield entry_yield(struct scales *scales, const struct weighed_entry *entry,
                                const struct loot_outcome *asked) {
    struct yield one = {.is_known = true};
    if (entry->def->table) one = table_yield(scales, entry->def->table, asked);
    EACH (turn, &entry->turns) {
        if (!answers_to(entry, turn, asked)) continue;
        one.mean = one.some += turn->chance;
        one.is_possible |= turn->chance > 0 || !entry->is_known;
    }
    scales->work_left -= 1 + entry->turns.count + (one.is_possible ? entry->count.count : 0);
    if (!one.is_possible) return (struct yield){.is_known = true};
    one.is_known &= entry->is_known;
    return repeat(one, &entry->count);
}

static void note_certainty(struct yield *whole, struct yield part) {
    whole->is_known &= part.is_known;
    whole->is_possible |= part.is_possible;
}

static struct yield picks_yield(struct scales *scales, const struct weighed *table,
                                const struct loot_outcome *asked) {
    struct yield parts[DISTINCT_ENTRIES_MAX] = {0};
    struct yield one = {.is_known = true};
    for (uint32_t i = 0; i < table->picked.count; i++) {
        const struct yield part = entry_yield(scales, table->picked.at[i], asked);
        if (table->subsets) parts[i] = part;
        note_certainty(&one, part);
        one.some += table->picked.at[i]->weight / table->total * part.some;
        one.mean += table->picked.at[i]->weight / table->total * part.mean;
    }
    one.is_known &= table->is_known || !one.is_possible;
    if (!table->subsets || !one.is_possible) return repeat(one, &table->picks);
    one.some = one.mean = 0;
    for (uint32_t subset = 0; subset < 1U << table->picked.count; subset++) {
        double some = 0;
        for (uint32_t i = 0; i < table->picked.count; i++) {
            if (!(subset >> i & 1U)) continue;
            some = either(some, parts[i].some);
            one.mean += table->subsets[subset] * parts[i].mean;
        }
        one.some += table->subsets[subset] * some;
        scales->work_left -= table->picked.count;
    }
    return one;
}

static struct yield table_yield(struct scales *scales, const struct loot_def *def,
                                const struct loot_outcome *asked) {
    struct weighed *table = &scales->tables[def->is.index];
    if (table->asked == asked) return table->yield;
    struct yield all = picks_yield(scales, table, asked);
    for (uint32_t i = 0; i < def->entries.count; i++) {
        const struct weighed_entry *entry = &table->entries[i];
        if (!entry->def->always || entry->present == 0) continue;
        const struct yield part = entry_yield(scales, entry, asked);
        note_certainty(&all, part);
        all.some = either(all.some, entry->present * part.some);
        all.mean += entry->present * part.mean;
    }
    table->asked = asked;
    return table->yield = all;
}

static void weighed_free(struct weighed *table, const struct loot_def *def) {
    for (uint32_t i = 0; table->entries && i < def->entries.count; i++) {
        array_free(&table->entries[i].count);
        array_free(&table->entries[i].turns);
    }
    free(table->entries);
    free(table->subsets);
    array_free(&table->picked);
    array_free(&table->picks);
}

void odds_work_out(struct odds *odds, const struct scene *scene, const struct loot_def *table) {
    const struct content *content = scene->content;
    struct scales scales = {odds, scene, memory_new(content->loot.count, sizeof(struct weighed)),
                            WORK_MAX};
    odds_outcome(odds, NULL, NULL, NULL);
    weigh(&scales, table);
    EACH (outcome, &odds->outcomes) {
        if (scales.work_left <= 0) break;
        const struct yield yield = table_yield(&scales, table, outcome);
        outcome->is_exact = yield.is_known;
        outcome->chance = (struct estimate){yield.some, yield.some, yield.some};
        outcome->mean = (struct estimate){yield.mean, yield.mean, yield.mean};
    }
    EACH_POINTER (def, &content->loot) weighed_free(&scales.tables[def->is.index], def);
    free(scales.tables);
}
