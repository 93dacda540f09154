#include "game/space/projectiles.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/combat/sides.h"
#include "game/scene.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"
#include "game/world/zones.h"

#define SPEED_MIN 0.001
#define SPEED_MAX 1e9
#define CURVE_MIN 1e-6
/* An arc is swept as chords that each turn by this many radians at most. */
#define CHORD_TURN 0.05
/* In squared units: what rounding may leave between two bodies that touch. */
#define TOUCH_GAP 1e-9
enum { CHORDS_MAX = 128, PREFETCH_AHEAD = 8 };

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
    if (gap <= TOUCH_GAP) return 0;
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

/* A straight part of a projectile's way. */
struct stretch {
    struct point start, end;
    double start_ms, end_ms;
};

static struct point offset_from(const struct actor *actor, struct point point, double at_ms) {
    const struct point centre = actor_position_at(actor, at_ms);
    return (struct point){point.x - centre.x, point.y - centre.y};
}

/* As first_touch. An actor that arrives meanwhile moves for a part of the stretch, then stands. */
static double first_touch_of(const struct actor *actor, const struct stretch *way, double reach) {
    const struct point start = offset_from(actor, way->start, way->start_ms);
    const struct point end = offset_from(actor, way->end, way->end_ms);
    const double stop_ms = (double)actor->motion.arrival.at_ms;
    if (!actor->motion.arrival.set || stop_ms <= way->start_ms || stop_ms >= way->end_ms)
        return first_touch(start, end, reach);
    const double part = (stop_ms - way->start_ms) / (way->end_ms - way->start_ms);
    const struct point at_stop = {way->start.x + (way->end.x - way->start.x) * part,
                                  way->start.y + (way->end.y - way->start.y) * part};
    const struct point middle = offset_from(actor, at_stop, stop_ms);
    const double moving = first_touch(start, middle, reach);
    return moving <= 1 ? moving * part : part + first_touch(middle, end, reach) * (1 - part);
}

/* Whom it hits first on that stretch, or NULL. With one, the stretch is cut short at that time. */
static const struct actor *find_victim(struct world *world, const struct projectile *projectile,
                                       struct stretch *way) {
    const struct zone *zone = projectile->thing.zone;
    const struct actor *victim = NULL;
    double earliest = 1;
    zone_search(world, zone, way->start, way->end, projectile->def->radius + zone->widest_body);
    EACH_POINTER (spot, &world->nearby) {
        const struct actor *actor = actor_of_spot(spot);
        const double share =
            first_touch_of(actor, way, projectile->def->radius + actor->def->radius);
        const bool is_first =
            share < earliest || (share == earliest && (!victim || actor->id < victim->id));
        if (!is_first || !can_hit(world, projectile, actor)) continue;
        victim = actor;
        earliest = share;
    }
    if (victim) way->end_ms = way->start_ms + (way->end_ms - way->start_ms) * earliest;
    return victim;
}

static int chords_over(const struct projectile *projectile, double span_ms) {
    if (projectile->curve == 0) return 1;
    return (int)number_clamp(ceil(fabs(projectile->curve) * span_ms / 1000 / CHORD_TURN), 1,
                             CHORDS_MAX);
}

/* It ends a little short of the wall, so that what it sets off is not inside that. */
static bool cut_at_wall(const struct projectile *projectile, struct stretch *way) {
    const double clearance = 0.001;
    const struct zone *zone = projectile->thing.zone;
    if (!zone->def->terrain || projectile->def->sieve.through_walls) return false;
    const struct terrain_hit hit =
        terrain_trace(zone->def->terrain, &zone->doors, way->start, way->end);
    if (!hit.is_blocked) return false;
    way->end_ms = fmax(way->start_ms, way->start_ms + (way->end_ms - way->start_ms) * hit.share -
                                          clearance / projectile->speed * 1000);
    way->end = position_at(projectile, way->end_ms);
    return true;
}

/* Looks from `from_ms` up to its flight's next turn, and sets the alarm if something happens by
 * then. */
static void sweep(struct world *world, struct projectile *projectile, double from_ms) {
    const int64_t turn_ms =
        world->now_ms + SWEEP_MS - (world->now_ms + SWEEP_MS - projectile->flight) % SWEEP_MS;
    const double until_ms =
        projectile->ends_ms < (double)turn_ms ? projectile->ends_ms : (double)turn_ms;
    const int chords = chords_over(projectile, until_ms - from_ms);
    struct stretch way = {.end = position_at(projectile, from_ms), .end_ms = from_ms};
    const struct actor *victim = NULL;
    thing_move(&projectile->thing, way.end);
    bool meets_wall = false;
    for (int left = chords; left && !victim && !meets_wall; left--) {
        const double end_ms = left == 1 ? until_ms : way.end_ms + (until_ms - way.end_ms) / left;
        way = (struct stretch){way.end, position_at(projectile, end_ms), way.end_ms, end_ms};
        meets_wall = cut_at_wall(projectile, &way);
        victim = find_victim(world, projectile, &way);
    }
    projectile->swept_ms = way.end_ms;
    if (!victim && !meets_wall && projectile->ends_ms > (double)turn_ms) return;
    projectile->victim = victim ? victim->id : 0;
    projectile->victim_course = victim ? victim->course : 0;
    alarm_set(world, NULL, &projectile->impact,
              whole_max(world->now_ms, (int64_t)number_ceil(projectile->swept_ms)), ALARM_IMPACT,
              projectile->thing.id);
}

static int compare_ids(const void *left, const void *right) {
    const uint64_t a = OWNER_OF_SPOT(struct thing, *(struct grid_spot *const *)left)->id;
    const uint64_t b = OWNER_OF_SPOT(struct thing, *(struct grid_spot *const *)right)->id;
    return a < b ? -1 : a > b;
}

void projectiles_notice(struct world *world, const struct actor *actor) {
    if (!actor->zone->flying) return;
    const struct point here = actor_position(world, actor);
    const double reach =
        actor->def->radius +
        point_distance(here, actor_position_at(actor, (double)(world->now_ms + SWEEP_MS)));
    struct grid_spots near = {0};
    uint32_t kept = 0;
    things_search(actor->zone, here, reach, &near);
    EACH_POINTER (spot, &near) {
        const struct thing *thing = OWNER_OF_SPOT(struct thing, spot);
        if (thing->kind == THING_PROJECTILE &&
            point_distance(here, thing->at) <= reach + thing->extent)
            near.at[kept++] = spot;
    }
    near.count = kept;
    array_sort(&near, compare_ids); /* hits at one millisecond land in the order of their alarms */
    EACH_POINTER (spot, &near) {
        struct projectile *projectile = (struct projectile *)OWNER_OF_SPOT(struct thing, spot);
        if (projectile->impact.set && projectile->impact.at_ms <= world->now_ms) continue;
        alarm_clear(world, &projectile->impact);
        sweep(world, projectile, fmin((double)world->now_ms, projectile->swept_ms));
    }
    array_free(&near);
}

static void steer(struct world *world, struct projectile *projectile) {
    const struct actor *target = actor_find(world, projectile->target);
    if (!target || target->dead || target->zone != projectile->thing.zone) return;
    const struct actor *owner = thing_owner(world, &projectile->thing);
    if (target->is_hidden && !(owner && actor_perceives(world, owner, target))) return;
    const struct point here = position_at(projectile, (double)world->now_ms);
    const double most = projectile->homing * SWEEP_MS / 1000;
    const double off =
        remainder(point_bearing(here, actor_position(world, target), projectile->heading) -
                      projectile->heading,
                  2 * M_PI);
    if (fabs(off) < CURVE_MIN) return;
    set_course(projectile, here, projectile->heading + number_clamp(off, -most, most),
               world->now_ms);
    thing_touch(world, &projectile->thing);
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
        sweep(world, projectile, (double)world->now_ms);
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
    world->restless++;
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
    /* A sweep that follows a hit may start up to a millisecond early. */
    const double sweep_ms = fmin(SWEEP_MS + 1, projectile->ends_ms - projectile->swept_ms);
    thing_add(world, &projectile->thing, THING_PROJECTILE, owner, launch.from,
              def->radius + projectile->speed * sweep_ms / 1000);
    owner->projectiles++;
    join_flight(world, projectile);
    sweep(world, projectile, projectile->swept_ms);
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
    world->restless--;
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
    /* One that has changed its course since the sweep may have got away. */
    if (victim && victim->course == projectile->victim_course &&
        victim->zone == projectile->thing.zone && can_hit(world, projectile, victim))
        strike(world, projectile, victim);
    alarm_clear(world, &projectile->impact); /* only now, so that what the hit moves leaves it be */
    if (!projectile->victim || projectile->hits > projectile->pierce) end(world, projectile);
    else sweep(world, projectile, projectile->swept_ms);
}
