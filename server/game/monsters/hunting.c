#include "game/monsters/hunting.h"

#include "base/number.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"
#include "game/abilities/known.h"
#include "game/combat/effects.h"
#include "game/monsters/threat.h"
#include "game/scene.h"
#include "game/space/areas.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

/* It goes this share of its range towards its target, and takes aim anew when that has moved this
 * far. */
#define RANGE_SHARE 0.8
#define RETARGET_DISTANCE 0.5
/* How long it tries to find a way to its target. */
enum { PATIENCE_MS = 5000 };

bool hunting_is_past_leash(const struct world *world, const struct actor *monster) {
    if (!monster->def->aggro) return false;
    const struct actor *master = actor_find(world, monster->master);
    if (master) return actor_distance(world, monster, master) > monster->def->leash;
    return monster->spawn && monster->zone == monster->home &&
           number_compare(point_distance(actor_position(world, monster), monster->spawn->pos.at),
                          monster->def->leash) > 0;
}

static void recover(struct world *world, struct actor *monster) {
    monster->is_returning = monster->has_fought = false;
    if (!monster->spawn) return;
    array_free(&monster->attackers);
    movement_face(world, monster, monster->spawn->facing * RADIANS_PER_DEGREE);
    effects_remove(world, monster, (struct effect_filter){.from_others = true}, INT64_MAX);
    pools_refill(world, monster);
    values_settle(world, monster);
}

/* One that cannot walk home, or is stopped on the way, is put there. */
static void go_home(struct world *world, struct actor *monster) {
    const struct actor *master = actor_find(world, monster->master);
    const bool has_home =
        master ? master->zone == monster->zone : monster->spawn && monster->zone == monster->home;
    const struct point home = master     ? actor_position(world, master)
                              : has_home ? monster->spawn->pos.at
                                         : monster->pos;
    struct error lost;
    if (!monster->is_returning) {
        monster->is_returning = true;
        threat_clear(world, monster);
        casting_cancel(world, monster);
        if (has_home && !movement_walk(world, monster, home, &lost))
            movement_teleport(world, monster, monster->zone, home);
    }
    if (monster->motion.arrival.set) return;
    if (has_home && !master && point_distance(monster->pos, home) > 2 * monster->def->radius)
        movement_teleport(world, monster, monster->zone, home);
    recover(world, monster);
}

static void look_for_enemies(struct world *world, struct actor *monster) {
    const struct scene scene = scene_of(world, monster);
    const struct region sight = {AREA_CIRCLE, actor_position(world, monster),
                                 .reach = formula_value(monster->def->aggro, &scene)};
    struct finds enemies = {0};
    if (sight.reach > 0)
        area_find(&scene, monster->zone, &sight, &(struct sieve){SIDE_ENEMY}, &enemies);
    EACH (enemy, &enemies) {
        if (!monster->threats.count && actor_perceives(world, monster, enemy->actor))
            threat_add(world, monster, enemy->actor, 0);
    }
    array_free(&enemies);
}

struct actor *hunting_think(struct world *world, struct actor *monster, bool *is_busy) {
    struct actor *target = threat_top(world, monster);
    /* An encounter's monsters wait for it to start again, which replaces them. */
    const bool is_held =
        monster->spawn && monster->spawn->encounter && !target && monster->has_fought;
    *is_busy = monster->is_returning || hunting_is_past_leash(world, monster) ||
               (!target && monster->has_fought && !is_held);
    if (*is_busy) {
        go_home(world, monster);
        return NULL;
    }
    if (!target) look_for_enemies(world, monster);
    return threat_top(world, monster);
}

/* Also lowers `*range` to the shortest of those that are aimed at another. */
static bool try_to_cast(struct world *world, struct actor *monster, const struct actor *target,
                        const struct ability_def *ability, double *range) {
    if (ability->is_only_passive || ability->toggle) return false;
    struct cast cast = {ability, ability->target == TARGET_ALLY ? monster->id : target->id};
    struct error refusal;
    struct scene scene = ability_scene(world, monster, ability);
    scene.roles[ROLE_TARGET] = participant_of((struct actor *)target);
    const double reach =
        ability->range ? ability_number(&scene, PARAM_RANGE, ability->range) : INFINITY;
    if (ability->target != TARGET_ALLY) *range = fmin(*range, reach);
    /* Nothing else checks the range of one that is aimed at nobody. */
    const bool is_unaimed = ability->target == TARGET_SELF || ability->target == TARGET_DIRECTION;
    if (is_unaimed && number_compare(actor_distance(world, monster, target), reach) > 0)
        return false;
    return cast_take_aim(world, monster, &cast, &refusal) &&
           casting_start(world, monster, cast, &refusal);
}

/* Being unable to move is not being unable to get there: a root must not end a fight. */
static bool chase(struct world *world, struct actor *monster, const struct actor *target,
                  struct point goal) {
    struct error lost;
    const bool walks = movement_walk(world, monster, goal, &lost);
    if (walks || lost.code == ERROR_WRONG_STATE) monster->gives_up_ms = 0;
    else if (!monster->gives_up_ms) monster->gives_up_ms = world->now_ms + PATIENCE_MS;
    else if (world->now_ms >= monster->gives_up_ms) threat_drop(world, monster, target->id);
    return walks;
}

bool hunting_fight(struct world *world, struct actor *monster, const struct actor *target) {
    if (monster->dead || target->dead || target->zone != monster->zone) return false;
    if (monster->phase != PHASE_IDLE) return true;
    ARRAY(const struct ability_def *) abilities = {0};
    for (struct grant_source source = {0}; sources_next(world, monster, &source);) {
        EACH_POINTER (ability, &source.grants->abilities) array_push(&abilities, ability);
    }
    double range = INFINITY;
    bool has_cast = false;
    for (uint32_t i = 0; i < abilities.count && !has_cast; i++)
        has_cast = try_to_cast(world, monster, target, abilities.at[i], &range);
    array_free(&abilities);
    if (monster->dead || monster->motion.is_forced || target->zone != monster->zone)
        return has_cast;
    const struct point here = actor_position(world, monster);
    const struct point there = actor_position(world, target);
    const bool has_sight = zone_has_sight(monster->zone, here, there);
    if (has_cast || (has_sight && number_compare(point_distance(here, there), range) <= 0)) {
        monster->gives_up_ms = 0;
        movement_stop(world, monster);
        movement_face(world, monster, point_bearing(here, there, monster->facing));
        return true;
    }
    const struct point goal =
        has_sight ? point_along(there, point_bearing(there, here, 0), range * RANGE_SHARE) : there;
    const struct point heading_for =
        monster->route.count ? monster->route.at[0] : monster->motion.to;
    return (monster->motion.arrival.set && point_distance(heading_for, goal) < RETARGET_DISTANCE) ||
           chase(world, monster, target, goal);
}
