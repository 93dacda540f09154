#include "game/world/doors.h"

#include "game/world/movement.h"
#include "game/world/zones.h"

static uint32_t number_of(const struct zone *zone, const struct door_def *door) {
    return door ? (uint32_t)(door - zone->def->doors.at) + 1 : 0;
}

void doors_reset(struct zone *zone) {
    EACH (door, &zone->def->doors) doors_set_open(&zone->doors, number_of(zone, door), door->open);
}

bool door_is_open(const struct zone *zone, const char *word) {
    return doors_is_open(&zone->doors, number_of(zone, zone_door(zone->def, word)));
}

void door_set_open(struct world *world, struct zone *zone, const char *word, bool open) {
    const struct door_def *door = zone_door(zone->def, word);
    if (!door || door_is_open(zone, word) == open) return;
    doors_set_open(&zone->doors, number_of(zone, door), open);
    EACH_POINTER (player, &zone->players) touch(world, player, CHANGE_DOORS, VISIBLE_OWNER);
    EACH_POINTER (actor, &zone->actors) movement_follow_door(world, actor, &door->outline, open);
    zone_stir(world, zone);
}

bool zone_has_access(const struct zone *zone, struct point from, struct point to) {
    struct doors doors = zone->doors;
    EACH (door, &zone->def->doors) {
        if (outline_contains(&door->outline, to))
            doors_set_open(&doors, number_of(zone, door), true);
    }
    return !zone->def->terrain || !terrain_trace(zone->def->terrain, &doors, from, to).is_blocked;
}

bool zone_is_solid_for(const struct actor *actor, struct point point) {
    const struct zone *zone = actor->zone;
    return !zone_contains(zone->def, point) ||
           (zone->def->terrain && terrain_is_solid(zone->def->terrain, &zone->doors, point));
}
