#include "game/world/move_commands.h"

#include "base/number.h"
#include "game/battle/turns.h"
#include "game/world/doors.h"
#include "game/world/movement.h"

/* Reports bunch up on a bad connection, so a client may save up this many seconds of movement. */
#define SAVED_SECONDS_MAX 1.0
#define HEIGHT_MAX 1e9

struct move_arguments {
    struct optional_point to, direction;
};

static bool handle_move(const struct command *command, const void *given) {
    const struct move_arguments *arguments = given;
    struct actor *actor = command->actor;
    if (arguments->to.given == arguments->direction.given)
        return refuse_with(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "to")),
                           "move needs 'to', or else 'direction'");
    if (actor->battle && !arguments->to.given)
        return refuse(command->error, ERROR_WRONG_STATE, "in a battle, move needs 'to'");
    if (actor->battle)
        return movement_check_inside(actor->zone->def, arguments->to.at, command->error) &&
               turns_move(command->world, actor, arguments->to.at, command->error);
    if (actor->zone->def->movement == MOVED_BY_CLIENT)
        return refuse(command->error, ERROR_WRONG_STATE, "in this zone, send move.report");
    if (arguments->direction.given)
        return movement_push(command->world, actor, arguments->direction.at, command->error);
    return movement_check_inside(actor->zone->def, arguments->to.at, command->error) &&
           movement_walk(command->world, actor, arguments->to.at, command->error);
}

const struct command_spec move_command = {
    .op = {"move",
           "Sets out from wherever the character is now. A place that it cannot get to is "
           "`out_of_range`, with the `reason` `blocked`, `unreachable` or `too_far`. In a battle, "
           "it goes at once to the cell that holds `to`.",
           .keyed = true,
           .arguments = FIELDS({AT(move_arguments, to), FIELD_POINT,
                                "A point inside the zone. It finds its way round walls."},
                               {AT(move_arguments, direction), FIELD_POINT,
                                "Or a direction of any length, in which it keeps going, sliding "
                                "along walls. `[0, 0]` stops it."},
                               UNIT_FIELD)},
    .handle = handle_move,
    .in_battle = BATTLE_DEED,
};

struct report_arguments {
    const json_t *pos, *facing;
};

static bool read_place(const json_t *value, struct point *point, double *z) {
    for (size_t i = 0; i < 3; i++) {
        if (json_array_size(value) != 3 || !json_is_number(json_array_get(value, i))) return false;
    }
    *point = (struct point){json_number_value(json_array_get(value, 0)),
                            json_number_value(json_array_get(value, 1))};
    *z = json_number_value(json_array_get(value, 2));
    return fabs(*z) <= HEIGHT_MAX;
}

static bool correct(const struct command *command, const char *reason) {
    const struct point here = actor_position(command->world, command->actor);
    return refuse_with(command->error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("reason", reason), NUMBER_DETAIL("x", here.x),
                               NUMBER_DETAIL("y", here.y), NUMBER_DETAIL("z", command->actor->z)),
                       "you cannot be there; you are at [%g, %g, %g]", here.x, here.y,
                       command->actor->z);
}

static bool handle_report(const struct command *command, const void *given) {
    const struct report_arguments *arguments = given;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    const struct zone_def *zone = actor->zone->def;
    struct point to;
    double z = 0;
    if (zone->movement != MOVED_BY_CLIENT)
        return refuse(command->error, ERROR_WRONG_STATE,
                      "in this zone the server moves you; send move");
    if (!read_place(arguments->pos, &to, &z))
        return refuse_with(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "pos")),
                           "'pos' must be three numbers, such as [3, 4, 0]");
    if (arguments->facing && !json_is_number(arguments->facing))
        return refuse_with(command->error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("field", "facing")), "'facing' must be a number");
    if (actor->motion.is_forced) return correct(command, "forced");
    const struct point here = actor_position(world, actor);
    const double speed = actor->values[VALUE_SPEED] * (1 + zone->speed_tolerance);
    const double allowance =
        fmin(actor->allowance + speed * (double)(world->now_ms - actor->reported_ms) / 1000,
             speed * SAVED_SECONDS_MAX);
    const double climb = actor->knows_height ? fmax(0, z - actor->z) : 0; /* falling is free */
    const double distance = sqrt(pow(point_distance(here, to), 2) + climb * climb);
    if (number_compare(distance, allowance) > 0) return correct(command, "too_fast");
    if (!zone_contains(zone, to) || !zone_has_sight(actor->zone, here, to))
        return correct(command, "blocked");

    actor->allowance = allowance - distance;
    actor->reported_ms = world->now_ms;
    movement_face(world, actor,
                  arguments->facing ? remainder(json_number_value(arguments->facing), 2 * M_PI)
                                    : point_bearing(here, to, actor->facing));
    if (z != actor->z) touch(world, actor, CHANGE_POS, VISIBLE_PUBLIC);
    actor->z = z;
    actor->knows_height = true;
    if (point_distance(here, to) > 0) movement_place(world, actor, to);
    return true;
}

const struct command_spec move_report_command = {
    .op =
        {"move.report",
         "In a zone whose `movement` is `client`: says where the character is. A place that it "
         "cannot be in is `out_of_range`, with a `reason` and the `x`, `y` and `z` to go back to.",
         .arguments = FIELDS({AT(report_arguments, pos), FIELD_JSON,
                              "`[x, y, z]`, where z is the height. Ranges and areas go by x and y.",
                              .required = true},
                             {AT(report_arguments, facing), FIELD_JSON,
                              "In radians. By default, the way that it went."})},
    .handle = handle_report,
};
