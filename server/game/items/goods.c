#include "game/items/goods.h"

#include "game/items/rolling.h"
#include "game/items/wallet.h"
#include "game/progression/aspects.h"
#include "game/scene.h"

bool goods_check_room(const struct world *world, const struct actor *actor,
                      const struct goods *goods, int64_t count, struct error *error) {
    if (goods->currency) return wallet_check_room(actor, goods->currency, count, error);
    count = aspects_count_kept(world->content, actor, goods->item, count);
    return bag_check_room(world, actor, &(struct item){.def = goods->item, .count = count}, error);
}

double goods_level(const struct scene *scene, const struct goods *goods) {
    const struct actor *holder = scene->roles[ROLE_HOLDER].actor;
    return formula_or(goods->level, scene,
                      scene->item.level > 0 ? scene->item.level
                      : holder              ? (double)actor_level(holder)
                                            : 1);
}

void goods_give(const struct scene *scene, struct actor *actor, const struct goods *goods,
                int64_t count) {
    struct world *world = scene->world;
    if (goods->currency) {
        wallet_add(world, actor, goods->currency, count);
        return;
    }
    count = aspects_convert_duplicates(world, actor, goods->item, count);
    if (goods_are_rolled(goods) && !actor->is_trial) {
        struct scene finding = *scene;
        finding.item.level = goods_level(scene, goods);
        finding.roles[ROLE_HOLDER] = participant_of(actor);
        for (; count && actor_keeper(actor)->items.count < ITEM_STACKS_MAX; count--)
            bag_receive(world, actor, rolling_make(&finding, goods));
    }
    bag_receive(world, actor, (struct item){.def = goods->item, .count = count});
    holdings_changed(world, actor);
}
