#include "game/world/stealth.h"

#include "game/abilities/auto_attack.h"
#include "game/battle/battle.h"
#include "game/combat/sides.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/world/zones.h"

bool stealth_sees_through(struct world *world, const struct actor *observer,
                          const struct actor *hidden) {
    if (actors_are_together(observer, hidden)) return true;
    if (observer->zone != hidden->zone) return false;
    EACH_POINTER (unit, &observer->units) {
        if (unit->present && !unit->dead && stealth_sees_through(world, unit, hidden)) return true;
    }
    if (actor_is_onlooker(observer)) return false;
    struct scene scene = scene_of(world, (struct actor *)observer);
    scene.roles[ROLE_TARGET] = participant_of((struct actor *)hidden);
    return formula_holds(world->content->game.stealth.perceives, &scene);
}

/* One that is on its way out, or between zones, is present but not counted. */
static bool is_counted(const struct actor *actor) {
    const struct zone *zone = actor->zone;
    return actor->present && actor->zone_position < zone->actors.count &&
           zone->actors.at[actor->zone_position] == actor;
}

void stealth_review(struct world *world, struct actor *actor) {
    const struct tag_def *tag = world->content->game.stealth.tag;
    const bool is_hidden = tag && actor_count_tag(world, actor, tag);
    if (is_hidden == actor->is_hidden) return;
    actor->is_hidden = is_hidden;
    if (!is_counted(actor)) return;
    actor->zone->hidden += is_hidden ? 1 : -1;
    world->restless += is_hidden ? 1 : -1;
    world->hidings++;
    if (actor->battle) battle_touch(world, actor->battle);
    zone_stir(world, actor->zone);
    EACH (id, &actor->summons) touch(world, actor_find(world, *id), CHANGE_MASTER, VISIBLE_PUBLIC);
    EACH_POINTER (unit, &actor->units) touch(world, unit, CHANGE_MASTER, VISIBLE_PUBLIC);
    /* Everyone is told whom an actor attacks, so that must not be somebody hidden. */
    EACH_POINTER (other, &actor->zone->actors) {
        if (is_hidden && other->attacking.target == actor->id) auto_attack_stop(world, other);
    }
}
