#include "tools/drops/odds.h"

#include "game/economy/ground.h"
#include "game/economy/loot.h"
#include "game/items/rolling.h"

enum { DRAWS_PER_GLANCE = 256 };

struct loot_outcome *odds_outcome(struct odds *odds, const struct item_def *item,
                                  const struct currency_def *currency,
                                  const struct rarity_def *rarity) {
    const uint64_t goods = item       ? 2 * item->is.index + 1
                           : currency ? 2 * currency->is.index + 2
                                      : 0;
    const uint64_t key = goods << 32U | (rarity ? rarity->is.index + 2 : 1);
    uint32_t *place = id_map_get(&odds->places, key);
    if (!place) {
        place = memory_copy(&odds->outcomes.count, sizeof *place);
        id_map_put(&odds->places, key, place);
        array_push(&odds->outcomes, (struct loot_outcome){item, currency, rarity});
    }
    return &odds->outcomes.at[*place];
}

void odds_free(struct odds *odds) {
    uint32_t cursor = 0;
    for (uint32_t *place = NULL; (place = id_map_next(&odds->places, &cursor));) free(place);
    id_map_free(&odds->places);
    array_free(&odds->outcomes);
}

typedef ARRAY(uint32_t) place_list;

static void count(struct odds *odds, place_list *touched, struct loot_outcome *outcome,
                  int64_t amount) {
    if (outcome->in_this_draw == 0) array_push(touched, (uint32_t)(outcome - odds->outcomes.at));
    outcome->in_this_draw += (double)amount;
}

/* Drops have the ids that the draw used up. */
static void clear_ground(struct odds *odds, struct world *world, uint64_t first_id,
                         place_list *touched) {
    for (uint64_t id = first_id; id < world->ids.next; id++) {
        const struct drop *drop = id_map_get(&world->things, id);
        if (!drop) continue;
        const struct item *item = &drop->item;
        const struct rarity_def *rarity = item->def ? item_rarity(item) : NULL;
        count(odds, touched, odds_outcome(odds, NULL, NULL, NULL), item->count);
        count(odds, touched, odds_outcome(odds, item->def, drop->currency, NULL), item->count);
        if (rarity) count(odds, touched, odds_outcome(odds, item->def, NULL, rarity), item->count);
        if (rarity) count(odds, touched, odds_outcome(odds, NULL, NULL, rarity), item->count);
        ground_on_end(world, id);
    }
    EACH (place, touched) {
        struct loot_outcome *outcome = &odds->outcomes.at[*place];
        outcome->hits++;
        sums_add(&outcome->count, outcome->in_this_draw);
        outcome->in_this_draw = 0;
    }
    touched->count = 0;
}

bool odds_sample(struct odds *odds, const struct scene *scene, const struct loot_def *table,
                 uint64_t draws, struct progress *progress, uint64_t done, struct error *error) {
    struct world *world = scene->world;
    place_list touched = {0};
    bool fits = true;
    for (uint64_t i = 0; fits && i < draws; i++) {
        const uint64_t first_id = world->ids.next;
        world->ledger.count = world->changes.count = 0;
        world_begin_step(world);
        loot_drop(scene, table, LOOT_PERSONAL, scene->roles[ROLE_HOLDER].actor->pos);
        fits = !world->ledger.count && world->work_left >= 0;
        clear_ground(odds, world, first_id, &touched);
        if (i % DRAWS_PER_GLANCE == 0) progress_show(progress, done + i);
    }
    array_free(&touched);
    if (!fits)
        return refuse(error, ERROR_LIMIT_REACHED,
                      "one draw from %s drops over %d stacks, or makes over %d picks", table->is.id,
                      DROPS_PER_ACTOR_MAX, STEP_WORK_MAX);
    EACH (outcome, &odds->outcomes) {
        if (outcome->is_exact) continue;
        outcome->chance = estimate_share(outcome->hits, (double)draws);
        outcome->mean = estimate_mean(outcome->count, (double)draws);
    }
    return true;
}
