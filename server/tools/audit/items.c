/* The audit's lines on items. */
#include "base/number.h"
#include "game/items/instances.h"
#include "game/items/rolling.h"
#include "game/scene.h"
#include "tools/audit/audit.h"

enum { DROPS = 10000, HIGH_ITEM_LEVEL = 100 };
/* A count this many standard deviations from its due happens about once in 100,000 audits. */
#define DEVIATIONS_MAX 4.5

static bool gives_room(const struct content *game, enum affix_kind kind) {
    EACH_POINTER (rarity, &game->rarities) {
        double count = 1;
        if (rarity->most[kind] && !(formula_is_literal(rarity->affixes, &count) && count < 1))
            return true;
    }
    return false;
}

enum audit_verdict audit_affix_tiers(const struct audit *audit, struct finding *finding) {
    static const char *const names[] = {[AFFIX_PREFIX] = "prefix", [AFFIX_SUFFIX] = "suffix"};
    if (!audit->game->affixes.count)
        return missing(finding, "there is no affix",
                       "add 'affixes' of both kinds, prefix and suffix, each with several 'tiers'");
    for (enum affix_kind kind = 0; kind < AFFIX_KIND_COUNT; kind++) {
        struct sample tiered = {0};
        EACH_POINTER (affix, &audit->game->affixes) {
            if (affix->kind == kind && affix->tiers.count > 1 && affix->categories.count)
                sample_add(&tiered, affix->is.id);
        }
        notes_add(&finding->evidence, "%ses with tiers: %s", names[kind],
                  tiered.count ? tiered.text : "none");
        if (!tiered.count)
            notes_add(&finding->gaps, "add a %s with 'categories' and several 'tiers'",
                      names[kind]);
        if (!gives_room(audit->game, kind))
            notes_add(&finding->gaps, "give a rarity 'affixes', and room for a %s", names[kind]);
    }
    return verdict_by_gaps(finding);
}

/* The first entry of a loot table that draws a rarity, or NULL. */
static const struct goods *find_rolled(const struct content *game, const struct loot_def **table) {
    EACH_POINTER (loot, &game->loot) {
        EACH (entry, &loot->entries) {
            const struct goods *goods = &entry->goods;
            *table = loot;
            if (goods_are_rolled(goods) && goods->rolled && !goods->rarity && !goods->item->rarity)
                return goods;
        }
    }
    return NULL;
}

/* Returns how many are above 0. */
static uint32_t weigh_rarities(const struct scene *scene, double *chances) {
    double total = 0;
    uint32_t count = 0;
    EACH_POINTER (rarity, &scene->content->rarities) {
        total += chances[rarity->is.index] = fmax(0, formula_value(rarity->weight, scene));
        count += chances[rarity->is.index] > 0;
    }
    for (uint32_t i = 0; count && i < scene->content->rarities.count; i++) chances[i] /= total;
    return count;
}

static void judge_rarity(const struct rarity_def *rarity, double chance, double count,
                         struct finding *finding) {
    const double due = chance * DROPS;
    notes_add(&finding->evidence, "%s: %.0f, for %g expected", rarity->is.id, count,
              number_round_to(due, due < 10 ? 2 : 0));
    if (rarity->weight->uses & USES_RANDOM)
        notes_add(&finding->gaps, "take the chance out of the weight of %s", rarity->is.id);
    else if (chance > 0 && due < 1)
        notes_add(&finding->gaps,
                  "%s is too rare for 10,000 drops to show; raise it for a playtest",
                  rarity->is.id);
    else if (fabs(count - due) > DEVIATIONS_MAX * sqrt(due * (1 - chance)) + 2)
        notes_add(&finding->gaps, "find out why %s strays from its weight", rarity->is.id);
}

static enum audit_verdict roll_rarities(struct scene *scene, const struct goods *goods,
                                        const struct loot_def *table, struct finding *finding) {
    const struct content *game = scene->content;
    double *chances = memory_new(2 * (size_t)game->rarities.count, sizeof *chances);
    double *counts = chances + game->rarities.count;
    scene->item.level = 1;
    if (weigh_rarities(scene, chances) < game->rarities.count)
        scene->item.level = (double)whole_min(game->game.levels.max, HIGH_ITEM_LEVEL);
    const bool has_choice = weigh_rarities(scene, chances) > 1;
    for (int i = 0; has_choice && i < DROPS; i++) {
        const struct item item = rolling_make(scene, goods);
        if (item_rarity(&item)) counts[item_rarity(&item)->is.index]++;
        item_roll_free(item.roll);
    }
    if (has_choice)
        notes_add(&finding->evidence, "rolled 10,000 of %s, from the table %s, at item level %g",
                  goods->item->is.id, table->is.id, scene->item.level);
    EACH_POINTER (rarity, &game->rarities) {
        if (has_choice)
            judge_rarity(rarity, chances[rarity->is.index], counts[rarity->is.index], finding);
    }
    free(chances);
    return has_choice ? verdict_by_gaps(finding)
                      : missing(finding, "fewer than two rarities have a weight",
                                "add 'rarities', each with a 'weight'");
}

enum audit_verdict audit_rarities(const struct audit *audit, struct finding *finding) {
    const struct loot_def *table = NULL;
    const struct goods *goods = find_rolled(audit->game, &table);
    if (!goods)
        return missing(finding, "no loot table rolls a rarity",
                       "add 'rarities', and put an item with 'affix_categories' in a loot table");
    struct world *world = ring_make_world(audit->ring, audit->seed);
    struct scene scene = scene_of(world, sample_character(world));
    const enum audit_verdict verdict = roll_rarities(&scene, goods, table, finding);
    world_destroy(world);
    return verdict;
}

enum audit_verdict audit_affix_pools(const struct audit *audit, struct finding *finding) {
    struct sample bases = {0};
    struct sample barren = {0};
    const struct item_def *first = NULL;
    const struct item_def *other = NULL;
    EACH_POINTER (item, &audit->game->items) {
        if (!item->categories.count || item->rarity) continue;
        sample_add(item->pool.count ? &bases : &barren, item->is.id);
        if (!item->pool.count) continue;
        if (!first) first = item;
        if (item->pool.count != first->pool.count ||
            memcmp(item->pool.at, first->pool.at, item->pool.count * sizeof *item->pool.at) != 0)
            other = item;
    }
    if (!first)
        return missing(finding, "no item can roll an affix",
                       "give items 'affix_categories', and affixes the same 'categories'");
    notes_add(&finding->evidence, "base types: %s", bases.text);
    if (other)
        notes_add(&finding->evidence, "%s and %s roll from different affixes", first->is.id,
                  other->is.id);
    else
        notes_add(&finding->gaps,
                  "every base type allows the same affixes; split the 'categories'");
    if (barren.count) notes_add(&finding->gaps, "add an affix that fits %s", barren.text);
    return verdict_by_gaps(finding);
}

enum audit_verdict audit_bag_tests(const struct audit *audit, struct finding *finding) {
    static const struct {
        enum proof proof;
        const char *name, *gap;
    } cases[] = {
        {PROOF_FULL_BAG, "a full bag", "fill the bag, ask for more, and check 'refused bag_full'"},
        {PROOF_OVERFLOW, "overflow",
         "give more than fits, and check 'expect state items has place=overflow'"},
        {PROOF_STACKS, "a stack that is split or runs over",
         "give more than one stack holds, and check 'expect state items has count=N'"}};
    uint32_t tested = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct witness *witness = &audit->testimony.proofs[cases[i].proof];
        tested += witness->scenarios > 0;
        notes_add(&finding->evidence, "%s: %s", cases[i].name,
                  witness->scenarios ? witness->first : "no scenario that passes");
        if (!witness->scenarios) notes_add(&finding->gaps, "in a scenario, %s", cases[i].gap);
    }
    return tested ? verdict_by_gaps(finding) : VERDICT_MISSING;
}
