#include "game/world/movement.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/world/presence.h"

enum { FACING_DECIMALS = 4 };

struct point actor_position(const struct world *world, const struct actor *actor) {
    const struct motion *motion = &actor->motion;
    if (!motion->arrival.set) return actor->pos;
    const double share = motion->speed * (double)(world->now_ms - motion->start_ms) / 1000 /
                         point_distance(actor->pos, motion->to);
    if (share >= 1 || world->now_ms >= motion->arrival.at_ms) return motion->to;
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
    zone_of(world, actor)->layout++;
}

void movement_stop(struct world *world, struct actor *actor) {
    if (!actor->motion.arrival.set) return;
    set_position(world, actor, actor_position(world, actor));
    alarm_clear(world, &actor->motion.arrival);
    actor->motion = (struct motion){0};
    zone_of(world, actor)->moving--;
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
}

static void set_out(struct world *world, struct actor *actor, struct point to) {
    movement_stop(world, actor);
    const double speed = actor->values[VALUE_SPEED];
    const double distance = point_distance(actor->pos, to);
    if (speed <= 0 || distance == 0) return;
    const double facing =
        number_round_to(atan2(to.y - actor->pos.y, to.x - actor->pos.x), FACING_DECIMALS);
    if (facing != actor->facing) touch(world, actor, CHANGE_FACING, VISIBLE_PUBLIC);
    actor->facing = facing;
    actor->motion = (struct motion){.to = to, .speed = speed, .start_ms = world->now_ms};
    const double travel_ms = number_ceil(fmin(distance / speed * 1000, (double)DURATION_MAX_MS));
    alarm_set(world, actor, &actor->motion.arrival, world->now_ms + (int64_t)travel_ms,
              ALARM_ARRIVAL, 0);
    zone_of(world, actor)->moving++;
    touch(world, actor, CHANGE_MOTION, VISIBLE_PUBLIC);
}

void movement_follow_speed(struct world *world, struct actor *actor) {
    if (actor->motion.arrival.set) set_out(world, actor, actor->motion.to);
}

void movement_on_arrival(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    movement_stop(world, actor);
}

void movement_teleport(struct world *world, struct actor *actor, const struct zone_def *zone,
                       struct point to) {
    movement_stop(world, actor);
    actor_change_zone(world, actor, zone);
    set_position(world, actor,
                 (struct point){number_clamp(to.x, 0, zone->size.at.x),
                                number_clamp(to.y, 0, zone->size.at.y)});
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
    if (!movement_check_inside(command->actor->zone, arguments->to.at, command->error))
        return false;
    if (command->actor->values[VALUE_SPEED] <= 0)
        return refuse(command->error, ERROR_WRONG_STATE, "you cannot move: your speed is 0");
    set_out(command->world, command->actor, arguments->to.at);
    return true;
}

const struct command_spec move_command = {
    .op = {"move", "Sets out in a straight line, from wherever the character is now.",
           .keyed = true,
           .arguments = FIELDS({AT(move_arguments, to), FIELD_POINT, "A point inside the zone.",
                                .required = true})},
    .handle = handle_move,
};
