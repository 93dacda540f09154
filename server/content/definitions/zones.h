/* Zones, and what stands in them. */
#pragma once

#include "content/definitions/core.h"
#include "content/terrain/terrain.h"

enum { SITES_MAX = 1024 };

struct spawn_def {
    const char *id;
    const struct actor_def *actor;
    struct optional_point pos;
    int64_t level, respawn_ms;
    double facing, elite_chance;
    const struct elite_def *elite;
    const struct encounter_def *encounter;
};

/* A zone, and a point in it or one of its regions. Once the game is checked, `zone` and `pos.at`
 * are set if anything was said. */
struct destination {
    const struct zone_def *zone;
    struct optional_point pos;
    const char *region;
};

/* Once it is checked, `corners` holds the polygon. */
struct outline {
    struct optional_point pos, size;
    LIST(struct optional_point) points;
    const struct point *corners;
    uint32_t count;
    struct point low, high;
};

/* What content calls a region, or a portal. */
struct site_def {
    const char *id, *name, *word;
    struct outline outline;
    struct destination to;
    const struct formula *requirement;
    struct script on_enter, on_leave;
};

struct door_def {
    const char *id, *word;
    struct outline outline;
    bool open;
};

struct wall_def {
    struct outline outline;
};

struct encounter_def {
    const char *id, *region;
    LIST(const char *) spawns;
    const struct site_def *site;
    int64_t patience_ms;
    struct script on_start, on_reset, on_win;
};

enum pvp { PVP_FACTIONS, PVP_NONE, PVP_ALL };
enum mover { MOVED_BY_SERVER, MOVED_BY_CLIENT };

struct zone_def {
    struct definition is;
    struct optional_point origin, size, levels;
    double view_radius, cell_size, speed_tolerance;
    int64_t view_limit, empty_ms;
    const char *map_name;
    const struct map *map;
    LIST(const char *) solid;
    LIST(struct wall_def) walls;
    const struct terrain *terrain; /* NULL if nothing in it blocks */
    LIST(struct spawn_def) spawns;
    LIST(struct site_def) sites;
    LIST(struct door_def) doors;
    LIST(struct encounter_def) encounters;
    bool instanced, tile_shapes;
    enum pvp pvp;
    enum mover movement;
    struct destination return_to;
};

/* The point that is those shares of its width and height from its top left corner. */
static inline struct point zone_point(const struct zone_def *zone, double across, double down) {
    return (struct point){zone->origin.at.x + zone->size.at.x * across,
                          zone->origin.at.y + zone->size.at.y * down};
}

static inline bool zone_contains(const struct zone_def *zone, struct point point) {
    const struct point low = zone->origin.at;
    const struct point high = zone_point(zone, 1, 1);
    return point.x >= low.x && point.y >= low.y && point.x <= high.x && point.y <= high.y;
}

/* All that blocks in it. Free the plan, even if a solid layer is refused. */
bool zone_plan_terrain(const struct zone_def *zone, struct terrain_plan *plan, struct error *error);
/* With its doors open, since they may be. */
bool zone_is_walkable(const struct zone_def *zone, struct point point);
/* NULL if the zone has none by that word. */
const struct site_def *zone_site(const struct zone_def *zone, const char *word);
const struct door_def *zone_door(const struct zone_def *zone, const char *word);
bool outline_contains(const struct outline *outline, struct point point);
