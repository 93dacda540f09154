/* Questions about one place. */
#include "content/terrain/walls.h"

static bool in_tiles(const struct terrain_tiles *layer, struct point point) {
    const struct point at = vector_between(layer->origin, point);
    return at.x >= 0 && at.y >= 0 && at.x < layer->width && at.y < layer->height &&
           layer->solid[(size_t)at.y * layer->width + (size_t)at.x];
}

static bool in_polygon(const struct terrain_shape *polygon, struct point point) {
    bool inside = false;
    struct point a = polygon->points[polygon->count - 1];
    for (uint32_t i = 0; i < polygon->count; i++) {
        const struct point b = polygon->points[i];
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
            inside = !inside;
        a = b;
    }
    return inside;
}

bool terrain_is_solid(const struct terrain *terrain, const struct doors *doors,
                      struct point point) {
    if (!terrain_holds(terrain, point)) return true;
    EACH (layer, &terrain->layers) {
        if (in_tiles(layer, point)) return true;
    }
    struct wall_walk walk;
    wall_walk_start(&walk, &terrain->areas, doors, point, point, 0);
    for (const struct wall *area; (area = wall_walk_next(&walk));) {
        if (in_polygon(&terrain->polygons[area->polygon], point)) return true;
    }
    return false;
}

bool terrain_fits(const struct terrain *terrain, const struct doors *doors, struct point centre,
                  double radius) {
    if (terrain_is_solid(terrain, doors, centre)) return false;
    radius = greater(radius, TERRAIN_RADIUS_MIN);
    struct wall_walk walk;
    wall_walk_start(&walk, &terrain->walls, doors, centre, centre, radius);
    for (const struct wall *wall; (wall = wall_walk_next(&walk));) {
        /* Twice what a sweep allows, so that rounding cannot make the two disagree. */
        if (wall_contact(wall, centre).distance < radius - 2 * TERRAIN_TOLERANCE) return false;
    }
    return true;
}

struct hunt {
    const struct terrain *terrain;
    const struct doors *doors;
    struct point wanted, best;
    double radius, distance;
    bool is_found;
};

static void try_spot(struct hunt *hunt, struct point spot) {
    spot = terrain_clamp(hunt->terrain, spot);
    const double distance = point_distance(hunt->wanted, spot);
    if (hunt->is_found ? distance >= hunt->distance : distance > hunt->distance) return;
    /* Leaves less overlap than a sweep allows, so that a body can also walk to the spot. */
    if (!terrain_fits(hunt->terrain, hunt->doors, spot, hunt->radius + 1.5 * TERRAIN_TOLERANCE))
        return;
    hunt->best = spot;
    hunt->distance = distance;
    hunt->is_found = true;
}

/* The nearest free spot touches a wall: straight out from it, or near one of its ends. */
static void try_wall(struct hunt *hunt, const struct wall *wall, struct point from) {
    const double radius = hunt->radius;
    const struct contact contact = wall_contact(wall, from);
    try_spot(hunt, vector_step(from, contact.normal, radius - contact.distance));
    try_spot(hunt, vector_step(from, contact.normal, -radius - contact.distance));
    for (int ahead = -1; ahead <= 1; ahead++) {
        for (int aside = -1; aside <= 1; aside += 2) {
            try_spot(hunt, wall_offset(wall, wall->a, ahead * radius, aside * radius));
            try_spot(hunt, wall_offset(wall, wall->b, ahead * radius, aside * radius));
        }
    }
}

bool terrain_nearest_free(const struct terrain *terrain, const struct doors *doors,
                          struct point wanted, double radius, double within, struct point *spot) {
    radius = greater(radius, TERRAIN_RADIUS_MIN);
    struct hunt hunt = {terrain, doors, wanted, .radius = radius, .distance = within};
    const struct point from = terrain_clamp(terrain, wanted);
    if (point_distance(wanted, from) <= within && terrain_fits(terrain, doors, from, radius)) {
        *spot = from;
        return true;
    }
    for (double searched = 0; searched < lesser(hunt.distance, terrain->span);) {
        searched = lesser(searched * 2 + 1, hunt.distance);
        struct wall_walk walk;
        wall_walk_start(&walk, &terrain->walls, doors, from, from, searched + radius);
        for (const struct wall *wall; (wall = wall_walk_next(&walk));) try_wall(&hunt, wall, from);
    }
    if (!hunt.is_found) return false;
    try_spot(&hunt, terrain_sweep(terrain, doors, hunt.best, from, radius).at);
    *spot = hunt.best;
    return true;
}
