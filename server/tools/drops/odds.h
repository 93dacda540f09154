/* What one draw from a loot table may give, and how likely each outcome is. */
#pragma once

#include "game/world.h"
#include "tools/balance/estimates.h"
#include "tools/balance/progress.h"

/* An item, a currency, an item of a rarity, or any item of a rarity. With none set: anything. */
struct loot_outcome {
    const struct item_def *item;
    const struct currency_def *currency;
    const struct rarity_def *rarity;

    bool is_exact;
    struct estimate chance, mean; /* of one or more; of how many */

    double hits, in_this_draw; /* while sampling */
    struct sums count;
};

struct odds {
    ARRAY(struct loot_outcome) outcomes; /* the first is "anything" */
    struct id_map places;
};

/* Makes it if need be. The pointer lasts until the next is made. */
struct loot_outcome *odds_outcome(struct odds *odds, const struct item_def *item,
                                  const struct currency_def *currency,
                                  const struct rarity_def *rarity);
void odds_free(struct odds *odds);

/* In both, the scene is as loot_drop wants it. */

/* In exact.c. Lists the table's outcomes, and works out those that it can. */
void odds_work_out(struct odds *odds, const struct scene *scene, const struct loot_def *table);
/* Draws by the game's own code, and fills in the outcomes that are not exact. `done` is how far
 * `progress` was before. */
bool odds_sample(struct odds *odds, const struct scene *scene, const struct loot_def *table,
                 uint64_t draws, struct progress *progress, uint64_t done, struct error *error);
