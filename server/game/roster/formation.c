#include "game/roster/formation.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/world/movement.h"

struct point formation_place(const struct world *world, const struct actor *unit) {
    const struct actor *leader = unit->leader;
    const struct roster_def *rules = &world->content->game.roster;
    uint32_t rank = 0;
    for (uint32_t i = 0; leader->units.at[i] != unit; i++) rank += leader->units.at[i]->is_active;
    const struct point offset = rank < rules->formation.count ? rules->formation.at[rank].at
                                                              : (struct point){-1.0 - rank, 0};
    const struct point goal = leader->motion.arrival.set ? leader->motion.to : leader->pos;
    const struct point ahead = point_along(goal, leader->facing, offset.x);
    const struct point place = point_along(ahead, leader->facing + M_PI / 2, offset.y);
    enum { PLACE_DECIMALS = 2 }; /* a facing is rounded, and would leave a trace in every place */
    return movement_nearest_free(leader->zone,
                                 (struct point){number_round_to(place.x, PLACE_DECIMALS),
                                                number_round_to(place.y, PLACE_DECIMALS)},
                                 unit->def->radius);
}

void formation_note_move(struct world *world, struct actor *leader) {
    if (leader->units.count && !leader->battle && !leader->formation.set)
        alarm_set(world, leader, &leader->formation,
                  world->now_ms + world->content->game.roster.delay_ms, ALARM_FORMATION, 0);
}

void formation_gather(struct world *world, struct actor *leader) {
    EACH_POINTER (unit, &leader->units) {
        if (unit->present && !unit->battle && !leader->battle)
            movement_teleport(world, unit, leader->zone, formation_place(world, unit));
    }
}

void formation_on_alarm(struct world *world, struct actor *leader, uint64_t key) {
    (void)key;
    alarm_clear(world, &leader->formation);
    EACH_POINTER (unit, &leader->units) {
        const bool is_free = unit->present && !unit->dead && !unit->battle &&
                             !unit->motion.is_forced && unit->values[VALUE_SPEED] > 0;
        const bool is_lost =
            is_free && actor_distance(world, unit, leader) > leader->zone->def->view_radius;
        if (!is_free || (unit->threats.count && !is_lost)) continue;
        const struct point place = formation_place(world, unit);
        struct error blocked;
        if (is_lost) movement_teleport(world, unit, leader->zone, actor_position(world, leader));
        if (!movement_walk(world, unit, place, &blocked))
            movement_teleport(world, unit, leader->zone, actor_position(world, leader));
    }
}
