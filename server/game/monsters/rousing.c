#include "game/monsters/rousing.h"

#include "base/number.h"
#include "game/logic/behavior.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/movement.h"
#include "game/world/zones.h"

enum { AWAKE_MS = 5000, FEW_PLAYERS = 16 };

/* A player looks around each time that it has gone this far, and that much further than it can see.
 */
static double stride_of(const struct zone *zone) {
    return fmax(zone->def->view_radius / 4, zone->def->cell_size);
}

static double reach_of(const struct zone *zone) {
    return zone->def->view_radius + stride_of(zone) + zone_slack(zone);
}

static void set_flag(struct actor *actor, bool *flag, bool value) {
    if (actor->present) actor->zone->rousable -= rousing_counts(actor);
    *flag = value;
    if (actor->present) actor->zone->rousable += rousing_counts(actor);
}

/* Each pool stays as full as it was. */
static void set_level(struct world *world, struct actor *monster, double level) {
    const struct content *content = world->content;
    if (level == monster->values[VALUE_LEVEL]) return;
    double *shares = memory_new(content->pools.count, sizeof *shares);
    EACH_POINTER (pool, &content->pools) {
        const double max = monster->values[value_of_pool_max(content, pool)];
        shares[pool->is.index] = max > 0 ? pool_held(world, monster, pool) / max : 1;
    }
    monster->values[VALUE_LEVEL] = level;
    touch(world, monster, CHANGE_LEVEL, VISIBLE_PUBLIC);
    values_pass_on(world, monster, VALUE_LEVEL);
    values_settle(world, monster);
    EACH_POINTER (pool, &content->pools)
        pool_add(world, monster, pool,
                 shares[pool->is.index] * monster->values[value_of_pool_max(content, pool)] -
                     pool_held(world, monster, pool));
    values_settle(world, monster);
    free(shares);
}

static void scale(struct world *world, struct actor *monster, const struct actor *player) {
    const struct optional_point levels = monster->zone->def->levels;
    const bool is_bounded = monster->def->scaling == SCALING_BOUNDED && levels.given;
    set_flag(monster, &monster->is_scaled, true);
    if (monster->dead || monster->attackers.count || monster->threats.count) return;
    const double level = (double)(actor_level(player) + monster->def->level_offset);
    set_level(world, monster,
              number_clamp(level, is_bounded ? ceil(levels.at.x) : 1,
                           is_bounded ? floor(levels.at.y) : LEVEL_MAX));
}

void rousing_meet(struct world *world, struct actor *monster, const struct actor *other) {
    if (other->serves_player && actor_find(world, other->master))
        other = actor_find(world, other->master);
    if (rousing_scales(monster) && actor_is_character(other)) scale(world, monster, other);
    monster->awake_until_ms = world->now_ms + AWAKE_MS;
    if (!monster->is_asleep) return;
    set_flag(monster, &monster->is_asleep, false);
    behavior_wake(world, monster);
}

static void look_around(struct world *world, struct actor *player) {
    const struct point here = player->roused_at = actor_position(world, player);
    const double reach = reach_of(player->zone);
    if (!player->zone->rousable) return;
    ARRAY(struct actor *) near = {0};
    zone_search(world, player->zone, here, here, reach);
    EACH_POINTER (spot, &world->nearby) {
        struct actor *other = actor_of_spot(spot);
        if (rousing_counts(other) && point_distance(here, actor_position(world, other)) <= reach)
            array_push(&near, other);
    }
    EACH_POINTER (monster, &near) rousing_meet(world, monster, player);
    array_free(&near);
}

void rousing_note_move(struct world *world, struct actor *actor) {
    if (actor_is_character(actor) && actor->present &&
        point_distance(actor->roused_at, actor_position(world, actor)) >= stride_of(actor->zone))
        look_around(world, actor);
}

/* The nearest, or NULL. It looks further than players do, so that what one has woken stays awake.
 */
static const struct actor *find_player(struct world *world, const struct actor *monster) {
    const struct zone *zone = monster->zone;
    const struct point here = actor_position(world, monster);
    double nearest = reach_of(zone) + stride_of(zone);
    const bool has_few = zone->players.count <= FEW_PLAYERS;
    const struct actor *found = NULL;
    if (!has_few) zone_search(world, zone, here, here, nearest);
    for (uint32_t i = 0; i < (has_few ? zone->players.count : world->nearby.count); i++) {
        const struct actor *other =
            has_few ? zone->players.at[i] : actor_of_spot(world->nearby.at[i]);
        const double distance = actor_is_character(other)
                                    ? point_distance(here, actor_position(world, other))
                                    : INFINITY;
        if (distance > nearest || (found && distance == nearest && other->id > found->id)) continue;
        found = other;
        nearest = distance;
    }
    return found;
}

void rousing_note_arrival(struct world *world, struct actor *actor) {
    if (actor_is_character(actor)) look_around(world, actor);
    const struct actor *player = rousing_counts(actor) ? find_player(world, actor) : NULL;
    if (player) rousing_meet(world, actor, player);
}

bool rousing_dozes(struct world *world, struct actor *monster) {
    if (!monster->def->sleeps || actor_is_character(monster) || monster->threats.count ||
        monster->is_returning || world->now_ms < monster->awake_until_ms)
        return false;
    if (find_player(world, monster)) monster->awake_until_ms = world->now_ms + AWAKE_MS;
    else set_flag(monster, &monster->is_asleep, true);
    return monster->is_asleep;
}

void rousing_forget_sleep(struct actor *monster) {
    set_flag(monster, &monster->is_asleep, false);
}
