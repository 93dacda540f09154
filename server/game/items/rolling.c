#include "game/items/rolling.h"

#include "base/number.h"

enum { AFFIXES_MAX = FIXED_AFFIXES_MAX + AFFIX_KIND_COUNT * AFFIXES_OF_A_KIND_MAX };
#define WEIGHT_MAX 1e15

typedef ARRAY(double) weight_list;

uint32_t draw_by_weight(struct random *random, const double *weights, uint32_t count) {
    double total = 0;
    uint32_t last = count;
    for (uint32_t i = 0; i < count; i++) {
        if (weights[i] > 0) last = i;
        total += number_clamp(weights[i], 0, WEIGHT_MAX);
    }
    if (last == count) return count;
    double left = random_fraction(random) * total;
    for (uint32_t i = 0; i < last; i++) {
        left -= number_clamp(weights[i], 0, WEIGHT_MAX);
        if (left < 0) return i;
    }
    return last;
}

bool goods_are_rolled(const struct goods *goods) {
    const struct item_def *def = goods->item;
    return def &&
           (def->affixes.count || (goods->rolled && def->stack == 1 &&
                                   (def->pool.count || def->first_variant || goods->rarity)));
}

const struct rarity_def *item_rarity(const struct item *item) {
    return item->roll && item->roll->rarity ? item->roll->rarity : item->def->rarity;
}

void item_show(struct scene *scene, const struct item *item) {
    const struct rarity_def *rarity = item_rarity(item);
    scene->item.level = item->roll ? (double)item->roll->level : (double)item->def->level;
    scene->item.value =
        fmax(0, formula_or(item->def->value, scene, 0)) * (rarity ? rarity->value : 1);
}

static const struct rarity_def *draw_rarity(const struct scene *scene, weight_list *weights) {
    weights->count = 0;
    EACH_POINTER (rarity, &scene->content->rarities)
        array_push(weights, formula_value(rarity->weight, scene));
    const uint32_t drawn = draw_by_weight(scene->random, weights->at, weights->count);
    return drawn < weights->count ? scene->content->rarities.at[drawn] : NULL;
}

static const struct item_def *draw_variant(const struct scene *scene, const struct item_def *base,
                                           const struct rarity_def *rarity, weight_list *weights) {
    weights->count = 0;
    for (const struct item_def *variant = base->first_variant; variant;
         variant = variant->next_variant)
        array_push(weights, variant->rarity == rarity && (double)variant->level <= scene->item.level
                                ? variant->weight
                                : 0);
    const struct item_def *variant = base->first_variant;
    for (uint32_t left = draw_by_weight(scene->random, weights->at, weights->count);
         left && variant; left--)
        variant = variant->next_variant;
    return variant ? variant : base;
}

static void add_affix(struct random *random, struct item_roll *roll, const struct affix_def *affix,
                      uint32_t tier) {
    const struct point range = affix->tiers.at[tier].range.at;
    const double steps_in_one = pow(10, (double)affix->decimals);
    const double step = (double)random_below(
        random, (uint64_t)number_round((range.y - range.x) * steps_in_one) + 1);
    roll->affixes[roll->count++] = (struct rolled_affix){
        affix, tier + 1, number_round_to(range.x + step / steps_in_one, (int)affix->decimals)};
}

static void weigh_tiers(const struct affix_def *affix, int64_t level, bool is_open,
                        weight_list *weights) {
    EACH (tier, &affix->tiers)
        array_push(weights, is_open && tier->level <= level ? tier->weight : 0);
}

/* Below the level of all its tiers, it has the first. */
static void add_fixed(struct random *random, struct item_roll *roll, const struct affix_def *affix,
                      weight_list *weights) {
    weights->count = 0;
    weigh_tiers(affix, roll->level, true, weights);
    const uint32_t tier = draw_by_weight(random, weights->at, weights->count);
    add_affix(random, roll, affix, tier < weights->count ? tier : 0);
}

static bool has_group(const struct item_roll *roll, const char *group) {
    for (uint32_t i = 0; i < roll->count; i++) {
        if (roll->affixes[i].def->group == group) return true;
    }
    return false;
}

static void add_drawn(const struct scene *scene, const struct item_def *def, struct item_roll *roll,
                      weight_list *weights) {
    int64_t room[AFFIX_KIND_COUNT] = {roll->rarity->most[AFFIX_PREFIX],
                                      roll->rarity->most[AFFIX_SUFFIX]};
    for (int64_t left = number_to_count(formula_value(roll->rarity->affixes, scene)); left;
         left--) {
        weights->count = 0;
        EACH_POINTER (affix, &def->pool)
            weigh_tiers(affix, roll->level, room[affix->kind] && !has_group(roll, affix->group),
                        weights);
        uint32_t drawn = draw_by_weight(scene->random, weights->at, weights->count);
        if (drawn == weights->count) return;
        const struct affix_def *const *affix = def->pool.at;
        for (; drawn >= (*affix)->tiers.count; affix++) drawn -= (*affix)->tiers.count;
        add_affix(scene->random, roll, *affix, drawn);
        room[(*affix)->kind]--;
    }
}

struct item rolling_make(const struct scene *scene, const struct goods *goods) {
    weight_list weights = {0};
    const struct item_def *def = goods->item;
    struct item_roll *roll = memory_new(1, sizeof *roll + AFFIXES_MAX * sizeof *roll->affixes);
    roll->level = (int64_t)number_clamp(number_floor(scene->item.level), 1, LEVEL_MAX);
    if (goods->rolled && !def->rarity) {
        roll->rarity = goods->rarity ? goods->rarity : draw_rarity(scene, &weights);
        def = draw_variant(scene, def, roll->rarity, &weights);
    }
    EACH_POINTER (affix, &def->affixes) add_fixed(scene->random, roll, affix, &weights);
    if (roll->rarity && !def->rarity) add_drawn(scene, def, roll, &weights);
    array_free(&weights);
    return (struct item){
        .def = def,
        .count = 1,
        .roll = memory_resize(roll, sizeof *roll + roll->count * sizeof *roll->affixes)};
}
