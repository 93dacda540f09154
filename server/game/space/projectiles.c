#include "game/space/projectiles.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/combat/sides.h"
#include "game/scene.h"
#include "game/world/movement.h"
#include "game/world/zones.h"

#define SPEED_MIN 0.001
#define SPEED_MAX 1e9
#define CURVE_MIN 1e-6
enum { PREFETCH_AHEAD = 8 };

static struct point position_at(const struct projectile *projectile, double at_ms) {
    const double seconds = (at_ms - (double)projectile->start_ms) / 1000;
    const struct point from = projectile->from;
    const struct point direction = projectile->direction;
    if (projectile->curve == 0)
        return (struct point){from.x + direction.x * projectile->speed * seconds,
                              from.y + direction.y * projectile->speed * seconds};
    const double radius = projectile->speed / projectile->curve;
    const double heading = projectile->heading + projectile->curve * seconds;
    return (struct point){from.x + radius * (sin(heading) - direction.y),
                          from.y - radius * (cos(heading) - direction.x)};
}

static void set_course(struct projectile *projectile, struct point from, double heading,
                       int64_t now_ms) {
    projectile->from = from;
    projectile->heading = remainder(heading, 2 * M_PI);
    projectile->direction = (struct point){cos(heading), sin(heading)};
    projectile->start_ms = now_ms;
}

/* The share of a straight way from `start` to `end`, both taken from a body's centre, after which
 * it is within `reach` of that. Above 1 if it never is. */
static double first_touch(struct point start, struct point end, double reach) {
    const struct point way = {end.x - start.x, end.y - start.y};
    const double gap = start.x * start.x + start.y * start.y - reach * reach;
    const double closing = -(start.x * way.x + start.y * way.y);
    if (gap <= 0) return 0;
    const double length_squared = way.x * way.x + way.y * way.y;
    const double discriminant = closing * closing - length_squared * gap;
    return closing <= 0 || discriminant < 0 ? INFINITY
                                            : (closing - sqrt(discriminant)) / length_squared;
}

static bool can_hit(const struct world *world, const struct projectile *projectile,
                    const struct actor *actor) {
    if (actor->id == projectile->thing.owner ||
        (projectile->def->only_target && actor->id != projectile->target))
        return false;
    EACH (id, &projectile->passed) {
        if (*id == actor->id) return false;
    }
    const struct actor *owner = thing_owner(world, &projectile->thing);
    return owner && sieve_admits(&projectile->def->sieve, owner, actor);
}

/* Looks from `swept_ms` up to its flight's next turn, and sets the alarm if something happens by
 * then. */
static void sweep(struct world *world, struct projectile *projectile) {
    const int64_t turn_ms =
        world->now_ms + SWEEP_MS - (world->now_ms + SWEEP_MS - projectile->flight) % SWEEP_MS;
    const double until_ms =
        projectile->ends_ms < (double)turn_ms ? projectile->ends_ms : (double)turn_ms;
    const struct point start = position_at(projectile, projectile->swept_ms);
    const struct point end = position_at(projectile, until_ms);
    const struct zone *zone = projectile->thing.zone;
    const struct actor *victim = NULL;
    double earliest = 1;
    zone_search(world, zone, start, end, projectile->def->radius + zone->widest_body);
    EACH_POINTER (spot, &world->nearby) {
        const struct actor *actor = actor_of_spot(spot);
        const struct point now = actor_position(world, actor);
        const struct point then =
            actor_position_at(actor, whole_max(world->now_ms, (int64_t)until_ms));
        const double share = first_touch((struct point){start.x - now.x, start.y - now.y},
                                         (struct point){end.x - then.x, end.y - then.y},
                                         projectile->def->radius + actor->def->radius);
        const bool is_first =
            share < earliest || (share == earliest && (!victim || actor->id < victim->id));
        if (!is_first || !can_hit(world, projectile, actor)) continue;
        victim = actor;
        earliest = share;
    }
    if (!victim && projectile->ends_ms > (double)turn_ms) return;
    projectile->victim = victim ? victim->id : 0;
    projectile->victim_course = victim ? victim->course : 0;
    projectile->swept_ms += (until_ms - projectile->swept_ms) * earliest;
    alarm_set(world, NULL, &projectile->impact,
              whole_max(world->now_ms, (int64_t)number_ceil(projectile->swept_ms)), ALARM_IMPACT,
              projectile->thing.id);
}

static void steer(const struct world *world, struct projectile *projectile) {
    const struct actor *target = actor_find(world, projectile->target);
    if (!target || target->dead || target->zone != projectile->thing.zone) return;
    const struct point here = position_at(projectile, (double)world->now_ms);
    const double most = projectile->homing * SWEEP_MS / 1000;
    const double off =
        remainder(point_bearing(here, actor_position(world, target), projectile->heading) -
                      projectile->heading,
                  2 * M_PI);
    if (fabs(off) < CURVE_MIN) return;
    set_course(projectile, here, projectile->heading + number_clamp(off, -most, most),
               world->now_ms);
    thing_touch(&projectile->thing);
}

void projectiles_on_flight(struct world *world, uint64_t key) {
    struct flight *flight = &world->flights[key];
    alarm_set(world, NULL, &flight->alarm, world->now_ms + SWEEP_MS, ALARM_FLIGHT, key);
    for (uint32_t i = 0; i < flight->projectiles.count; i++) {
        struct projectile *projectile = flight->projectiles.at[i];
        if (i + PREFETCH_AHEAD < flight->projectiles.count) {
            const char *ahead = (const char *)flight->projectiles.at[i + PREFETCH_AHEAD];
            for (size_t line = 0; line < offsetof(struct projectile, pierce); line += 64)
                __builtin_prefetch(ahead + line);
        }
        if (projectile->impact.set) continue;
        if (projectile->homing > 0) steer(world, projectile);
        projectile->swept_ms = (double)world->now_ms;
        thing_move(&projectile->thing, position_at(projectile, projectile->swept_ms));
        sweep(world, projectile);
    }
}

static void join_flight(struct world *world, struct projectile *projectile) {
    projectile->flight = (uint32_t)(world->now_ms % SWEEP_MS);
    struct flight *flight = &world->flights[projectile->flight];
    projectile->flight_position = flight->projectiles.count;
    array_push(&flight->projectiles, projectile);
    if (!flight->alarm.set)
        alarm_set(world, NULL, &flight->alarm, world->now_ms + SWEEP_MS, ALARM_FLIGHT,
                  projectile->flight);
    projectile->thing.zone->flying++;
}

void projectile_launch(const struct act *act, struct launch launch) {
    struct world *world = act->scene.world;
    struct actor *owner = act_holder(act);
    const struct projectile_def *def = launch.def;
    if (!things_have_room(act, &def->is, owner->projectiles, PROJECTILES_PER_ACTOR_MAX)) return;
    struct projectile *projectile = memory_new(1, sizeof *projectile);
    *projectile = (struct projectile){.def = def,
                                      .target = launch.target,
                                      .cause = cause_of(act, launch.amount),
                                      .swept_ms = (double)world->now_ms};
    const struct scene scene = act_of_thing(world, owner, &projectile->cause, &def->is).scene;
    projectile->speed = number_clamp(formula_value(def->speed, &scene), SPEED_MIN, SPEED_MAX);
    projectile->ends_ms = projectile->swept_ms +
                          number_clamp(formula_value(def->range, &scene) / projectile->speed * 1000,
                                       0, PROJECTILE_LIFE_MAX_MS);
    projectile->pierce = number_to_count(formula_value(def->pierce, &scene));
    projectile->homing = formula_or(def->homing, &scene, 0) * RADIANS_PER_DEGREE;
    const double curve = formula_or(def->curve, &scene, 0) * RADIANS_PER_DEGREE;
    projectile->curve = fabs(curve) < CURVE_MIN ? 0 : number_clamp(curve, -SPEED_MAX, SPEED_MAX);
    /* One that a hit sets off would otherwise strike the same actor again at once. */
    if (act->struck) array_push(&projectile->passed, act->struck);
    set_course(projectile, launch.from, launch.heading, world->now_ms);
    thing_add(world, &projectile->thing, THING_PROJECTILE, owner, launch.from);
    owner->projectiles++;
    join_flight(world, projectile);
    sweep(world, projectile);
}

void projectile_free(struct projectile *projectile) {
    chain_release(projectile->cause.chain);
    array_free(&projectile->passed);
    free(projectile);
}

static struct act act_of_projectile(struct world *world, struct actor *owner,
                                    const struct projectile *projectile) {
    struct act act = act_of_thing(world, owner, &projectile->cause, &projectile->def->is);
    act.aim = (struct optional_point){true, position_at(projectile, projectile->swept_ms)};
    act.scene.index = (double)projectile->hits;
    return act;
}

static void end(struct world *world, struct projectile *projectile) {
    struct flight *flight = &world->flights[projectile->flight];
    struct projectile *last = flight->projectiles.at[--flight->projectiles.count];
    flight->projectiles.at[projectile->flight_position] = last;
    last->flight_position = projectile->flight_position;
    if (!flight->projectiles.count) alarm_clear(world, &flight->alarm);
    projectile->thing.zone->flying--;
    thing_remove(world, &projectile->thing);
    struct actor *loaded = actor_find_loaded(world, projectile->thing.owner);
    if (loaded && loaded->projectiles) loaded->projectiles--;
    struct actor *owner = thing_owner(world, &projectile->thing);
    if (owner && projectile->def->on_end.count) {
        struct act act = act_of_projectile(world, owner, projectile);
        actions_run(&act, &projectile->def->on_end);
    }
    projectile_free(projectile);
}

static void strike(struct world *world, struct projectile *projectile, struct actor *victim) {
    struct act act = act_of_projectile(world, thing_owner(world, &projectile->thing), projectile);
    array_push(&projectile->passed, victim->id);
    if (!sieve_passes(&projectile->def->sieve, &act.scene, victim)) return;
    act.scene.roles[ROLE_TARGET] = participant_of(victim);
    act.struck = victim->id;
    projectile->hits++;
    actions_run(&act, &projectile->def->on_hit);
}

void projectiles_on_impact(struct world *world, uint64_t key) {
    struct projectile *projectile = id_map_get(&world->things, key);
    struct actor *victim = actor_find(world, projectile->victim);
    alarm_clear(world, &projectile->impact);
    /* One that has changed its course since the sweep may have got away. */
    if (victim && victim->course == projectile->victim_course &&
        victim->zone == projectile->thing.zone && can_hit(world, projectile, victim))
        strike(world, projectile, victim);
    if (!projectile->victim || projectile->hits > projectile->pierce) end(world, projectile);
    else sweep(world, projectile);
}
