#include "game/monsters/elites.h"

#include "base/number.h"
#include "game/combat/effects.h"
#include "game/items/rolling.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

static void give(struct world *world, struct actor *monster, const struct effect_def *effect) {
    const struct act act = {.scene = scene_of(world, monster),
                            .origin = &monster->spawn->elite->is,
                            .subject = monster};
    effects_apply(&act, (struct application){effect, .stacks = 1});
}

void elites_roll(struct world *world, struct actor *monster) {
    const struct elite_def *elite = monster->spawn->elite;
    if (!elite || (monster->spawn->elite_chance < 1 &&
                   random_fraction(&world->random) >= monster->spawn->elite_chance))
        return;
    const struct scene scene = scene_of(world, monster);
    const uint32_t count = elite->affixes.count;
    double budget = formula_or(elite->budget, &scene, INFINITY);
    double *weights = memory_new(count, sizeof *weights);
    for (uint32_t i = 0; i < count; i++) weights[i] = elite->affixes.at[i].weight;
    monster->is_elite = true;
    if (elite->effect) give(world, monster, elite->effect);
    for (int64_t left = number_to_count(formula_value(elite->count, &scene)); left; left--) {
        for (uint32_t i = 0; i < count; i++)
            weights[i] *= number_compare(elite->affixes.at[i].danger, budget) <= 0;
        const uint32_t drawn = draw_by_weight(&world->random, weights, count);
        if (drawn == count) break;
        const struct elite_affix *affix = &elite->affixes.at[drawn];
        for (uint32_t i = 0; i < count; i++)
            weights[i] *=
                i != drawn && !(affix->group && affix->group == elite->affixes.at[i].group);
        budget -= affix->danger;
        monster->elite_affixes++;
        give(world, monster, affix->effect);
    }
    free(weights);
    pools_refill(world, monster);
    values_pass_on(world, monster, VALUE_FACTS);
    values_settle(world, monster);
}
