#include "game/world/movement.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/monsters/rousing.h"
#include "game/roster/formation.h"
#include "game/space/projectiles.h"
#include "game/world/presence.h"
#include "game/world/sites.h"
#include "game/world/zones.h"

enum {
    FACING_DECIMALS = 4,
    PLAYER_ROUTE_NODES = 8192,
    MONSTER_ROUTE_NODES = 2048,
    SEARCH_PAUSE_MS = 250
};
/* How far a body is moved to get it out of a wall. */
#define FREEING_DISTANCE 16.0

struct point actor_position_at(const struct actor *actor, double at_ms) {
    const struct motion *motion = &actor->motion;
    if (!motion->arrival.set || at_ms < (double)motion->start_ms) return actor->pos;
    const double share = motion->speed * (at_ms - (double)motion->start_ms) / 1000 /
                         point_distance(actor->pos, motion->to);
    if (share >= 1 || at_ms >= (double)motion->arrival.at_ms) return motion->to;
    return (struct point){actor->pos.x + (motion->to.x - actor->pos.x) * share,
                          actor->pos.y + (motion->to.y - actor->pos.y) * share};
}

double actor_distance(const struct world *world, const struct actor *a, const struct actor *b) {
    return a->zone == b->zone ? point_distance(actor_position(world, a), actor_position(world, b))
                              : INFINITY;
}

static void set_position(struct world *world, struct actor *actor, struct point pos, bool upsets) {
    if (pos.x != actor->pos.x || pos.y != actor->pos.y)
        touch(world, actor, CHANGE_POS, VISIBLE_PUBLIC);
    actor->pos = pos;
    actor->course++;
    if (!actor->present) return;
    grid_put(&actor->zone->actor_grid, &actor->spot, pos);
    (upsets ? zone_stir : zone_note_leg)(world, actor->zone);
    sites_note_move(world, actor);
    rousing_note_move(world, actor);
    formation_note_move(world, actor);
}

static void end_leg(struct world *world, struct actor *actor) {
    if (!actor->motion.arrival.set) return;
    const bool has_rolled_over =
        odometer_remove(&actor->zone->odometer, actor->motion.speed, world->now_ms);
    set_position(world, actor, actor_position(world, actor), has_rolled_over);
    alarm_clear(world, &actor->motion.arrival);
    alarm_clear(world, &actor->motion.reindex);
    actor->motion = (struct motion){0};
    actor->zone->moving--;
    world->restless--;
    projectiles_notice(world, actor);
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
}

void movement_stop(struct world *world, struct actor *actor) {
    end_leg(world, actor);
    actor->route.count = 0;
    actor->push = (struct optional_point){0};
}

void movement_face(struct world *world, struct actor *actor, double bearing) {
    const double facing = number_round_to(bearing, FACING_DECIMALS);
    if (facing != actor->facing) touch(world, actor, CHANGE_FACING, VISIBLE_PUBLIC);
    actor->facing = facing;
}

void movement_on_reindex(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    struct motion *motion = &actor->motion;
    const int64_t lasts_ms =
        (int64_t)fmin(zone_slack(actor->zone) / motion->speed * 1000, (double)DURATION_MAX_MS);
    alarm_clear(world, &motion->reindex);
    rousing_note_move(world, actor);
    if (lasts_ms < SWEEP_MS) {
        grid_put_loose(&actor->zone->actor_grid, &actor->spot);
        return;
    }
    grid_put(&actor->zone->actor_grid, &actor->spot, actor_position(world, actor));
    if (world->now_ms + lasts_ms < motion->arrival.at_ms)
        alarm_set(world, actor, &motion->reindex, world->now_ms + lasts_ms, ALARM_REINDEX, 0);
}

static void set_out(struct world *world, struct actor *actor, struct point to, double speed,
                    bool is_forced) {
    end_leg(world, actor);
    const double distance = point_distance(actor->pos, to);
    if (speed <= 0 || distance == 0 || !actor->present) return;
    if (!is_forced) movement_face(world, actor, point_bearing(actor->pos, to, 0));
    actor->motion = (struct motion){
        .to = to, .speed = speed, .start_ms = world->now_ms, .is_forced = is_forced};
    const double travel_ms = number_ceil(fmin(distance / speed * 1000, (double)DURATION_MAX_MS));
    alarm_set(world, actor, &actor->motion.arrival, world->now_ms + (int64_t)travel_ms,
              ALARM_ARRIVAL, 0);
    actor->course++;
    actor->zone->moving++;
    odometer_add(&actor->zone->odometer, speed, world->now_ms);
    world->restless++;
    movement_on_reindex(world, actor, 0);
    sites_note_move(world, actor);
    projectiles_notice(world, actor);
    zone_note_leg(world, actor->zone);
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
    casting_notice_move(world, actor);
    formation_note_move(world, actor);
}

static struct point nearest_inside(const struct zone *zone, struct point point) {
    const struct point low = zone->def->origin.at;
    const struct point high = zone_point(zone->def, 1, 1);
    return (struct point){number_clamp(point.x, low.x, high.x),
                          number_clamp(point.y, low.y, high.y)};
}

struct point movement_nearest_free(const struct zone *zone, struct point point, double radius) {
    struct point spot = nearest_inside(zone, point);
    if (zone->def->terrain)
        terrain_nearest_free(zone->def->terrain, &zone->doors, spot, radius, FREEING_DISTANCE,
                             &spot);
    return spot;
}

/* With no walls: the zone's edge takes away the part of the direction that leads out. */
static struct terrain_leg slide_in_the_open(const struct zone *zone, struct point from,
                                            struct point direction) {
    const struct point edge = zone_point(zone->def, direction.x > 0, direction.y > 0);
    if (direction.x > 0 ? from.x >= edge.x : from.x <= edge.x) direction.x = 0;
    if (direction.y > 0 ? from.y >= edge.y : from.y <= edge.y) direction.y = 0;
    const double pace = point_distance((struct point){0}, direction);
    if (pace < TERRAIN_PACE_MIN) return (struct terrain_leg){from};
    const double across = direction.x == 0 ? INFINITY : (edge.x - from.x) / direction.x;
    const double down = direction.y == 0 ? INFINITY : (edge.y - from.y) / direction.y;
    const double steps = fmin(across, down);
    const struct point to = {across == steps ? edge.x : from.x + direction.x * steps,
                             down == steps ? edge.y : from.y + direction.y * steps};
    return (struct terrain_leg){nearest_inside(zone, to), pace};
}

/* Starts the next leg of its route, or of its push. */
static void go_on(struct world *world, struct actor *actor) {
    const struct zone *zone = actor->zone;
    const double speed = actor->values[VALUE_SPEED];
    end_leg(world, actor);
    if (actor->push.given) {
        const struct terrain_leg leg =
            zone->def->terrain
                ? terrain_slide(zone->def->terrain, &zone->doors, actor->pos, actor->push.at,
                                actor->def->radius, zone->def->size.at.x + zone->def->size.at.y)
                : slide_in_the_open(zone, actor->pos, actor->push.at);
        set_out(world, actor, leg.to, speed * leg.pace, false);
    }
    while (actor->route.count && !actor->motion.arrival.set)
        set_out(world, actor, actor->route.at[--actor->route.count], speed, false);
}

void movement_follow_speed(struct world *world, struct actor *actor) {
    if (actor->motion.is_forced || !(actor->motion.arrival.set || actor->push.given)) return;
    if (!actor->push.given) array_push(&actor->route, actor->motion.to);
    go_on(world, actor);
}

void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    go_on(world, actor);
}

static bool check_can_move(const struct actor *actor, struct error *error) {
    if (actor->battle)
        return refuse(error, ERROR_WRONG_STATE, "in a battle, a fighter moves from cell to cell");
    if (actor->motion.is_forced)
        return refuse(error, ERROR_WRONG_STATE, "you cannot move during a dash or a knockback");
    return actor->values[VALUE_SPEED] > 0 ||
           refuse(error, ERROR_WRONG_STATE, "you cannot move: your speed is 0");
}

/* Leaves the legs in world.route. A point that is only too near a wall becomes the nearest that is
 * not. */
static bool find_route(struct world *world, struct actor *actor, struct point to,
                       struct error *error) {
    static const char *const reasons[][2] = {
        [ROUTE_BLOCKED] = {"blocked", "is blocked"},
        [ROUTE_UNREACHABLE] = {"unreachable", "cannot be reached from here"},
        [ROUTE_TOO_FAR] = {"too_far", "is too hard to find a way to; go part of the way first"}};
    const struct zone *zone = actor->zone;
    const struct terrain *terrain = zone->def->terrain;
    const double radius = actor->def->radius;
    struct point goal = to;
    if (!terrain_is_solid(terrain, &zone->doors, to))
        terrain_nearest_free(terrain, &zone->doors, to, radius, 2 * radius, &goal);
    const bool may_search = world->now_ms >= actor->searches_from_ms;
    const uint32_t nodes = actor_is_character(actor) ? PLAYER_ROUTE_NODES : MONSTER_ROUTE_NODES;
    const enum route_result result =
        route_find(&world->route, terrain, &zone->doors, actor_position(world, actor), goal, radius,
                   may_search ? nodes : 0);
    if (result == ROUTE_FOUND) return true;
    if (result == ROUTE_TOO_FAR && !may_search)
        return refuse(error, ERROR_RATE_LIMITED,
                      "a way was just looked for in vain; try again in a moment");
    if (result == ROUTE_TOO_FAR) actor->searches_from_ms = world->now_ms + SEARCH_PAUSE_MS;
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("reason", reasons[result][0])), "[%g, %g] %s", to.x,
                       to.y, reasons[result][1]);
}

bool movement_walk(struct world *world, struct actor *actor, struct point to, struct error *error) {
    const bool has_walls = actor->zone->def->terrain != NULL;
    to = nearest_inside(actor->zone, to);
    if (!check_can_move(actor, error) || (has_walls && !find_route(world, actor, to, error)))
        return false;
    movement_stop(world, actor);
    for (uint32_t i = has_walls ? world->route.legs.count : 0; i--;)
        array_push(&actor->route, world->route.legs.at[i]);
    if (has_walls) go_on(world, actor);
    else set_out(world, actor, to, actor->values[VALUE_SPEED], false);
    return true;
}

bool movement_push(struct world *world, struct actor *actor, struct point direction,
                   struct error *error) {
    const double scale = fmax(fabs(direction.x), fabs(direction.y));
    if (scale == 0 && !actor->motion.is_forced) movement_stop(world, actor);
    if (scale == 0) return true;
    if (!check_can_move(actor, error)) return false;
    const double length =
        point_distance((struct point){0}, (struct point){direction.x / scale, direction.y / scale});
    direction = (struct point){direction.x / scale / length, direction.y / scale / length};
    if (actor->push.given && actor->push.at.x == direction.x && actor->push.at.y == direction.y)
        return true;
    movement_stop(world, actor);
    actor->push = (struct optional_point){true, direction};
    go_on(world, actor);
    if (!actor->motion.arrival.set) movement_face(world, actor, atan2(direction.y, direction.x));
    return true;
}

/* Where the line from a point inside towards `to` leaves the zone, if it does. */
static struct point cut_at_edge(const struct zone *zone, struct point from, struct point to) {
    const struct point inside = nearest_inside(zone, to);
    const struct point way = {to.x - from.x, to.y - from.y};
    const double share =
        fmin(fabs(inside.x - to.x) > TERRAIN_TOLERANCE ? (inside.x - from.x) / way.x : 1,
             fabs(inside.y - to.y) > TERRAIN_TOLERANCE ? (inside.y - from.y) / way.y : 1);
    if (share == 1) return inside;
    return nearest_inside(zone, (struct point){from.x + way.x * share, from.y + way.y * share});
}

void movement_force(struct world *world, struct actor *actor, struct point to, double speed) {
    const struct zone *zone = actor->zone;
    movement_stop(world, actor);
    to = cut_at_edge(zone, actor->pos, to);
    if (zone->def->terrain)
        to = terrain_sweep(zone->def->terrain, &zone->doors, actor->pos, to, actor->def->radius).at;
    set_out(world, actor, to, speed, true);
}

void movement_place(struct world *world, struct actor *actor, struct point to) {
    movement_stop(world, actor);
    set_position(world, actor, to, true);
    if (actor->present) projectiles_notice(world, actor);
    casting_notice_move(world, actor);
}

void movement_teleport(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to) {
    movement_stop(world, actor);
    to = movement_nearest_free(zone, to, actor->def->radius);
    actor->has_jumped = true;
    actor->knows_height = false;
    if (zone == actor->zone) {
        movement_place(world, actor, to);
        return;
    }
    casting_notice_move(world, actor);
    actor->course++;
    touch(world, actor, CHANGE_POS, VISIBLE_PUBLIC);
    actor_change_zone(world, actor, zone, to);
}

void movement_follow_door(struct world *world, struct actor *actor, const struct outline *door,
                          bool is_open) {
    const struct zone *zone = actor->zone;
    const double radius = actor->def->radius;
    const struct point here = actor_position(world, actor);
    const bool is_at_door = here.x > door->low.x - radius && here.x < door->high.x + radius &&
                            here.y > door->low.y - radius && here.y < door->high.y + radius;
    const struct motion motion = actor->motion;
    /* An actor that can be used stands for the door itself, and stays in it. */
    if (!is_open && is_at_door && !actor->def->use.actions.count &&
        !terrain_fits(zone->def->terrain, &zone->doors, here, radius)) {
        movement_place(world, actor, movement_nearest_free(zone, here, radius));
    } else if (actor->push.given) {
        go_on(world, actor);
    } else if (!is_open && motion.arrival.set) {
        struct point from = here;
        bool is_clear = true;
        for (uint32_t i = actor->route.count + 1; is_clear && i--;) {
            const struct point to = i == actor->route.count ? motion.to : actor->route.at[i];
            is_clear =
                !terrain_sweep(zone->def->terrain, &zone->doors, from, to, radius).is_blocked;
            from = to;
        }
        struct error lost;
        if (!is_clear &&
            (motion.is_forced ||
             !movement_walk(world, actor, actor->route.count ? actor->route.at[0] : motion.to,
                            &lost)))
            movement_force(world, actor, motion.to, motion.is_forced ? motion.speed : 0);
    }
}

bool movement_check_inside(const struct zone_def *zone, struct point point, struct error *error) {
    if (zone_contains(zone, point)) return true;
    return refuse_with(
        error, ERROR_OUT_OF_RANGE,
        DETAILS(TEXT_DETAIL("zone", zone->is.id), NUMBER_DETAIL("width", zone->size.at.x),
                NUMBER_DETAIL("height", zone->size.at.y)),
        "[%g, %g] is outside %s, which is %g by %g from [%g, %g]", point.x, point.y, zone->is.id,
        zone->size.at.x, zone->size.at.y, zone->origin.at.x, zone->origin.at.y);
}
