#include "game/world/movement.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/space/projectiles.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

enum { FACING_DECIMALS = 4 };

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

static void set_position(struct world *world, struct actor *actor, struct point pos) {
    if (pos.x != actor->pos.x || pos.y != actor->pos.y)
        touch(world, actor, CHANGE_POS, VISIBLE_PUBLIC);
    actor->pos = pos;
    actor->course++;
    if (!actor->present) return;
    grid_put(&actor->zone->actor_grid, &actor->spot, pos);
    zone_stir(world, actor->zone);
}

void movement_stop(struct world *world, struct actor *actor) {
    if (!actor->motion.arrival.set) return;
    set_position(world, actor, actor_position(world, actor));
    alarm_clear(world, &actor->motion.arrival);
    alarm_clear(world, &actor->motion.reindex);
    actor->motion = (struct motion){0};
    actor->zone->moving--;
    projectiles_notice(world, actor);
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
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
    movement_stop(world, actor);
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
    movement_on_reindex(world, actor, 0);
    projectiles_notice(world, actor);
    zone_stir(world, actor->zone);
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
    casting_notice_move(world, actor);
}

void movement_follow_speed(struct world *world, struct actor *actor) {
    if (actor->motion.arrival.set && !actor->motion.is_forced)
        set_out(world, actor, actor->motion.to, actor->values[VALUE_SPEED], false);
}

void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    movement_stop(world, actor);
}

struct point movement_nearest_inside(const struct zone *zone, struct point point) {
    return (struct point){number_clamp(point.x, 0, zone->def->size.at.x),
                          number_clamp(point.y, 0, zone->def->size.at.y)};
}

bool movement_walk(struct world *world, struct actor *actor, struct point to, struct error *error) {
    if (actor->motion.is_forced)
        return refuse(error, ERROR_WRONG_STATE, "you cannot move during a dash or a knockback");
    if (actor->values[VALUE_SPEED] <= 0)
        return refuse(error, ERROR_WRONG_STATE, "you cannot move: your speed is 0");
    set_out(world, actor, movement_nearest_inside(actor->zone, to), actor->values[VALUE_SPEED],
            false);
    return true;
}

void movement_force(struct world *world, struct actor *actor, struct point to, double speed) {
    set_out(world, actor, movement_nearest_inside(actor->zone, to), speed, true);
}

void movement_teleport(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to) {
    movement_stop(world, actor);
    set_position(world, actor, movement_nearest_inside(zone, to));
    if (actor->present && zone == actor->zone) projectiles_notice(world, actor);
    casting_notice_move(world, actor);
    actor_change_zone(world, actor, zone);
}

bool movement_check_inside(const struct zone_def *zone, struct point point, struct error *error) {
    if (zone_contains(zone, point)) return true;
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("zone", zone->is.id),
                               NUMBER_DETAIL("width", zone->size.at.x),
                               NUMBER_DETAIL("height", zone->size.at.y)),
                       "[%g, %g] is outside %s, which is %g by %g", point.x, point.y, zone->is.id,
                       zone->size.at.x, zone->size.at.y);
}

struct move_arguments {
    struct optional_point to;
};

static bool handle_move(const struct command *command, const void *given) {
    const struct move_arguments *arguments = given;
    return movement_check_inside(command->actor->zone->def, arguments->to.at, command->error) &&
           movement_walk(command->world, command->actor, arguments->to.at, command->error);
}

const struct command_spec move_command = {
    .op = {"move", "Sets out in a straight line, from wherever the character is now.",
           .keyed = true,
           .arguments = FIELDS({AT(move_arguments, to), FIELD_POINT, "A point inside the zone.",
                                .required = true})},
    .handle = handle_move,
};
