#include "game/economy/loot.h"

#include "base/number.h"
#include "game/economy/ground.h"
#include "game/items/goods.h"
#include "game/items/rolling.h"
#include "game/scene.h"
#include "game/world/movement.h"

struct haul {
    struct scene scene;
    struct actor *finder;
    enum sharing sharing;
    struct point at;
};

static bool may_go_on(const struct haul *haul, const struct loot_def *table) {
    if (haul->scene.world->work_left-- > 0) return true;
    budget_report(haul->scene.world, BUDGET_WORK, table->is.id);
    return false;
}

static void hand_out(const struct haul *haul, const struct loot_def *table,
                     const struct goods *goods, int64_t count) {
    static const enum visibility takers[] = {[LOOT_PERSONAL] = VISIBLE_OWNER,
                                             [LOOT_PARTY] = VISIBLE_PARTY,
                                             [LOOT_SHARED] = VISIBLE_PUBLIC};
    struct world *world = haul->scene.world;
    struct scene scene = haul->scene;
    scene.item.level = goods_level(&haul->scene, goods);
    while (count && haul->sharing != LOOT_BAG && ground_has_room(world, haul->finder) &&
           may_go_on(haul, table)) {
        struct drop drop = {
            .item = {.def = goods->item,
                     .count = goods->item ? whole_min(count, goods->item->stack) : count},
            .currency = goods->currency,
            .cause = world->cause};
        if (goods_are_rolled(goods)) drop.item = rolling_make(&scene, goods);
        count -= drop.item.count;
        ground_put(world, haul->finder, drop, takers[haul->sharing], haul->at);
    }
    if (count) goods_give(&haul->scene, haul->finder, goods, count);
}

static void draw_from(const struct haul *haul, const struct loot_def *table);

static void yield_entry(const struct haul *haul, const struct loot_def *table,
                        const struct loot_entry *entry) {
    const int64_t count = number_to_count(formula_value(entry->goods.count, &haul->scene));
    if (!entry->table) hand_out(haul, table, &entry->goods, count);
    for (int64_t i = 0; entry->table && i < count && may_go_on(haul, table); i++)
        draw_from(haul, entry->table);
}

static void draw_from(const struct haul *haul, const struct loot_def *table) {
    const struct scene *scene = &haul->scene;
    const uint32_t count = table->entries.count;
    double *weights = memory_new(count + 1, sizeof *weights);
    for (uint32_t i = 0; i < count && may_go_on(haul, table); i++) {
        const struct loot_entry *entry = &table->entries.at[i];
        if (!formula_holds(entry->when, scene)) continue;
        if (entry->always) yield_entry(haul, table, entry);
        else weights[i] = formula_value(entry->weight, scene);
    }
    weights[count] = formula_value(table->nothing, scene);
    for (int64_t picks = number_to_count(formula_value(table->picks, scene));
         picks && may_go_on(haul, table); picks--) {
        const uint32_t drawn = draw_by_weight(scene->random, weights, count + 1);
        if (drawn > count) break;
        if (drawn == count) continue;
        if (table->distinct) weights[drawn] = 0;
        yield_entry(haul, table, &table->entries.at[drawn]);
    }
    free(weights);
}

void loot_drop(const struct scene *scene, const struct loot_def *table, enum sharing sharing,
               struct point at) {
    struct world *world = scene->world;
    const struct ledger_cause outer = world->cause;
    world->cause = (struct ledger_cause){"loot", table->is.id};
    draw_from(&(struct haul){*scene, scene->roles[ROLE_HOLDER].actor, sharing, at}, table);
    world->cause = outer;
}

static void drop_for(struct world *world, struct actor *finder, struct actor *victim) {
    struct scene scene = scene_of(world, finder);
    scene.roles[ROLE_TARGET] = participant_of(victim);
    scene.item.level = (double)actor_level(victim);
    loot_drop(&scene, victim->def->loot,
              finder->zone == victim->zone ? world->content->game.loot.sharing : LOOT_BAG,
              actor_position(world, victim));
}

void loot_drop_for_kill(struct world *world, struct actor *victim, actor_id killer) {
    if (!victim->def->loot) return;
    const enum sharing sharing = world->content->game.loot.sharing;
    const struct actor *striker = actor_find(world, killer);
    if (striker && striker->master) killer = striker->master;
    struct actor *finder = NULL;
    for (uint32_t i = 0; i < victim->attackers.count; i++) {
        struct actor *player = actor_find(world, victim->attackers.at[i]);
        if (player && (sharing == LOOT_PERSONAL || sharing == LOOT_BAG))
            drop_for(world, player, victim);
        else if (player && (!finder || player->id == killer)) finder = player;
    }
    if (finder) drop_for(world, finder, victim);
}
