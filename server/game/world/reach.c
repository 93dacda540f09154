#include "game/world/reach.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"
#include "game/world/zones.h"

struct actor *reach_find(struct world *world, const struct actor *asker, actor_id id,
                         struct error *error) {
    struct actor *other = actor_find(world, id);
    if (other && other->zone == asker->zone && actor_perceives(world, asker, other)) return other;
    char text[NUMBER_TEXT_BYTES];
    error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("target", format_id(text, id))),
              "there is no actor %" PRIu64 " in this zone", id);
    return NULL;
}

bool reach_check(const struct world *world, const struct actor *asker, struct point to,
                 double range, const char *noun, const struct definition *owner,
                 struct error *error) {
    const double distance = point_distance(actor_position(world, asker), to);
    if (range == INFINITY ||
        number_compare(distance, range + world->content->game.range_tolerance) <= 0)
        return true;
    if (distance > asker->zone->def->view_radius) /* the asker is not to know where the target is */
        return refuse_with(error, ERROR_OUT_OF_RANGE,
                           DETAILS(TEXT_DETAIL(noun, owner->id), NUMBER_DETAIL("range", range)),
                           "%s reaches %g; the target is out of sight", owner->id, range);
    const double shown = number_ceil(distance * 100) / 100;
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL(noun, owner->id), NUMBER_DETAIL("range", range),
                               NUMBER_DETAIL("distance", shown)),
                       "%s reaches %g; the target is %g away", owner->id, range, shown);
}

bool reach_check_near(struct world *world, const struct actor *asker, const struct actor_def *def,
                      struct error *error) {
    if (!def) return true;
    const double range = world->content->game.talk_range;
    const struct point here = actor_position(world, asker);
    zone_search(world, asker->zone, here, here, range);
    EACH_POINTER (spot, &world->nearby) {
        const struct actor *other = actor_of_spot(spot);
        if (other->def == def && other != asker && !other->dead &&
            number_compare(actor_distance(world, asker, other), range) <= 0 &&
            actor_perceives(world, asker, other))
            return true;
    }
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("def", def->is.id), NUMBER_DETAIL("range", range)),
                       "you must be within %g of %s", range, definition_label(&def->is));
}

bool reach_refuse_walled(struct error *error) {
    return refuse_with(error, ERROR_OUT_OF_RANGE,
                       DETAILS(TEXT_DETAIL("reason", "no_line_of_sight")), "a wall is in the way");
}

bool reach_check_sight(const struct world *world, const struct actor *asker, struct point to,
                       struct error *error) {
    return zone_has_sight(asker->zone, actor_position(world, asker), to) ||
           reach_refuse_walled(error);
}

struct actor *reach_find_near(struct world *world, const struct actor *asker, actor_id id,
                              const char *verb, struct error *error) {
    const double range = world->content->game.talk_range;
    struct actor *other = reach_find(world, asker, id, error);
    if (!other) return NULL;
    if (other == asker) error_set(error, ERROR_BAD_REQUEST, NULL, "you cannot %s yourself", verb);
    else if (number_compare(actor_distance(world, asker, other), range) > 0)
        error_set(error, ERROR_OUT_OF_RANGE, DETAILS(NUMBER_DETAIL("range", range)),
                  "you must be within %g to %s it", range, verb);
    else if (other->dead)
        error_set(error, ERROR_WRONG_STATE, NULL, "%s is dead", actor_name(other));
    else return other;
    return NULL;
}
