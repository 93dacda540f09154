/* The actions that move an actor over the ground. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/battle/computer.h"
#include "game/monsters/hunting.h"
#include "game/space/areas.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

/* How often one that follows another takes aim again. */
enum { FOLLOW_MS = 250 };

struct thrust {
    const struct formula *distance, *speed, *within, *timeout;
};

static void check_thrust(struct reader *reader, void *value) {
    const struct thrust *thrust = value;
    check_at_least(reader, "speed", thrust->speed, 0.001);
    check_at_least(reader, "within", thrust->within, 0);
    check_at_least(reader, "timeout", thrust->timeout, 0);
}

static int64_t ms_to_arrival(const struct act *act) {
    const struct alarm *arrival = &act->subject->motion.arrival;
    return arrival->set ? whole_max(0, arrival->at_ms - act->scene.world->now_ms) : 0;
}

static bool step_dash(struct act *act, struct frame *frame) {
    const struct thrust *thrust = frame->arguments;
    struct world *world = act->scene.world;
    struct actor *actor = act->subject;
    if (frame->turn || actor->dead) return false;
    const struct point here = actor_position(world, actor);
    const struct optional_point aim = act_holder(act) ? act_aim(act) : act->aim;
    const double bearing = aim.given ? point_bearing(here, aim.at, actor->facing) : actor->facing;
    const double to_aim =
        aim.given
            ? fmax(0, point_distance(here, aim.at) - formula_or(thrust->within, &act->scene, 0))
            : 0;
    const double distance = formula_or(thrust->distance, &act->scene, to_aim);
    if (distance > 0) movement_face(world, actor, bearing);
    movement_force(world, actor, point_along(here, bearing, distance),
                   formula_value(thrust->speed, &act->scene));
    frame->count = actor->course;
    act->wait_ms = ms_to_arrival(act);
    return true;
}

/* An interrupt stops the dash, but not a knockback that has taken over. */
static void close_dash(struct act *act, struct frame *frame) {
    struct actor *actor = act->interrupted ? actor_find(act->scene.world, frame->subject) : NULL;
    if (actor && actor->course == frame->count) movement_stop(act->scene.world, actor);
}

const struct action_spec dash_action = {
    "dash",
    "Rushes the holder towards the aim, else as it faces, and waits until it is there. It cannot "
    "steer meanwhile.",
    {.size = sizeof(struct thrust),
     .check = check_thrust,
     .fields = FIELDS({AT(thrust, speed), FIELD_FORMULA, "Units a second.", .required = true},
                      {AT(thrust, distance), FIELD_FORMULA,
                       "How far; below 0, backwards. By default, up to the aim."},
                      {AT(thrust, within), FIELD_FORMULA,
                       "With no `distance`: it stops this far short of the aim."})},
    .step = step_dash,
    .close = close_dash,
    .waits = true,
    .on_holder = true};

static void run_knockback(struct act *act, const void *arguments) {
    const struct thrust *thrust = arguments;
    struct world *world = act->scene.world;
    const struct actor *doer = act_doer(act)->actor;
    if (act->subject->dead) return;
    const struct point here = actor_position(world, act->subject);
    const bool by_doer = doer && doer->zone == act->subject->zone;
    const struct point doer_at = by_doer ? actor_position(world, doer) : here;
    const struct ability_def *ability = act->scene.traits.ability;
    const bool aim_is_a_place =
        act->aim.given && (act->lineage || !ability || ability->target != TARGET_DIRECTION);
    const struct point from = aim_is_a_place ? act->aim.at : doer_at;
    const double bearing =
        point_bearing(from, here, point_bearing(doer_at, here, by_doer ? doer->facing : 0));
    const double distance =
        fmax(formula_value(thrust->distance, &act->scene), -point_distance(from, here));
    movement_force(world, act->subject, point_along(here, bearing, distance),
                   formula_value(thrust->speed, &act->scene));
}

const struct action_spec knockback_action = {
    "knockback",
    "Throws a living actor away from the point aimed at, else from the source. It cannot steer "
    "meanwhile.",
    {.size = sizeof(struct thrust),
     .check = check_thrust,
     .fields = FIELDS({AT(thrust, distance), FIELD_FORMULA,
                       "How far. Below 0 it pulls, but never past.", .required = true},
                      {AT(thrust, speed), FIELD_FORMULA, "Units a second.", .fallback = "20"})},
    .run = run_knockback};

/* Following it would give away where it is. */
static bool has_lost_target(const struct act *act) {
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    return !act->aim.given && target && !actor_perceives(act->scene.world, act->subject, target);
}

static bool step_approach(struct act *act, struct frame *frame) {
    const struct thrust *thrust = frame->arguments;
    struct world *world = act->scene.world;
    struct actor *actor = act->subject;
    const struct optional_point aim = act_holder(act) ? act_aim(act) : act->aim;
    if (!frame->turn)
        frame->count =
            world->now_ms + number_seconds_to_ms(formula_value(thrust->timeout, &act->scene));
    if (actor->battle)
        return frame_end(act, !aim.given || actor->dead ||
                                  !computer_approach(world, actor, aim.at,
                                                     formula_value(thrust->within, &act->scene)));
    if (!aim.given || actor->dead || hunting_is_past_leash(world, actor) || has_lost_target(act))
        return frame_end(act, true);
    const struct point here = actor_position(world, actor);
    const double gap =
        point_distance(here, aim.at) - fmax(0, formula_value(thrust->within, &act->scene));
    const bool has_sight = zone_has_sight(actor->zone, here, aim.at);
    const bool has_arrived = has_sight && number_compare(gap, 0) <= 0;
    struct error stuck;
    if (has_arrived || world->now_ms >= frame->count) {
        if (!actor->motion.is_forced) movement_stop(world, actor);
        return frame_end(act, !has_arrived);
    }
    const struct point to =
        has_sight ? point_along(here, point_bearing(here, aim.at, 0), gap) : aim.at;
    const bool is_on_its_way =
        actor->motion.arrival.set &&
        number_compare(
            point_distance(actor->route.count ? actor->route.at[0] : actor->motion.to, to), 0) == 0;
    if (!is_on_its_way && !movement_walk(world, actor, to, &stuck)) return frame_end(act, true);
    act->wait_ms = whole_min(whole_min(whole_max(1, ms_to_arrival(act)), FOLLOW_MS),
                             frame->count - world->now_ms);
    return true;
}

const struct action_spec approach_action = {
    "approach",
    "Walks the holder towards the aim or the target, and waits until it is near. It fails if it "
    "cannot move, takes too long, or its target hides.",
    {.size = sizeof(struct thrust),
     .check = check_thrust,
     .fields = FIELDS({AT(thrust, within), FIELD_FORMULA, "How near.", .fallback = "1"},
                      {AT(thrust, timeout), FIELD_FORMULA, "Seconds.", .fallback = "10"})},
    .step = step_approach,
    .waits = true,
    .on_holder = true};
