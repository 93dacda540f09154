/* Straight lines against walls.
 *
 * A wall blocks a body only if the way would take it deeper than TERRAIN_TOLERANCE, but the body
 * then stops where it first touches. That slack is what keeps rounding from catching a body on the
 * wall that it stands against, or on the seam between two walls. */
#include "content/terrain/walls.h"

struct contact wall_contact(const struct wall *wall, struct point point) {
    const struct point span = vector_between(wall->a, wall->b);
    const struct point from_a = vector_between(wall->a, point);
    const struct point from_b = vector_between(wall->b, point);
    const bool before = vector_dot(from_a, span) < 0;
    if (before || vector_dot(from_b, span) > 0) {
        const struct point away = before ? from_a : from_b;
        return (struct contact){vector_length(away), vector_unit(away), true};
    }
    const struct point along = vector_unit(span);
    const double aside = vector_cross(along, from_a);
    return (struct contact){fabs(aside), aside < 0 ? (struct point){along.y, -along.x}
                                                   : (struct point){-along.y, along.x}};
}

/* How far a body goes along the unit `heading` before it touches; INFINITY if it never does. */
static double run_to_corner(struct point corner, struct point from, struct point heading,
                            double radius) {
    const struct point to_corner = vector_between(from, corner);
    const double ahead = vector_dot(to_corner, heading);
    const double aside = vector_cross(to_corner, heading);
    if (ahead <= 0 || fabs(aside) >= radius) return INFINITY;
    return greater(0, ahead - sqrt(radius * radius - aside * aside));
}

static double run_to_side(const struct wall *wall, struct point from, struct point heading,
                          double radius) {
    const struct point along = wall_direction(wall);
    const double aside = vector_cross(along, vector_between(wall->a, from));
    const double closing = vector_cross(along, heading) * (aside < 0 ? 1 : -1);
    if (closing <= PARALLEL) return INFINITY;
    const double run = greater(0, (fabs(aside) - radius) / closing);
    const struct point at = vector_step(from, heading, run);
    const bool beside = vector_dot(vector_between(wall->a, at), along) >= 0 &&
                        vector_dot(vector_between(wall->b, at), along) <= 0;
    return beside ? run : INFINITY;
}

static double run_to_wall(const struct wall *wall, struct point from, struct point heading,
                          double radius) {
    const struct contact contact = wall_contact(wall, from);
    /* A wall is convex, so a body that is not closing on it now never will be. */
    if (vector_dot(contact.normal, heading) >= -PARALLEL) return INFINITY;
    if (contact.distance <= radius) return 0;
    return lesser(run_to_side(wall, from, heading, radius),
                  lesser(run_to_corner(wall->a, from, heading, radius),
                         run_to_corner(wall->b, from, heading, radius)));
}

bool wall_blocks(const struct wall *wall, struct point from, struct point to, double radius) {
    if (lesser(from.x, to.x) - radius > greater(wall->a.x, wall->b.x) ||
        greater(from.x, to.x) + radius < lesser(wall->a.x, wall->b.x) ||
        lesser(from.y, to.y) - radius > greater(wall->a.y, wall->b.y) ||
        greater(from.y, to.y) + radius < lesser(wall->a.y, wall->b.y))
        return false;
    const struct point way = vector_between(from, to);
    return run_to_wall(wall, from, vector_unit(way), radius - TERRAIN_TOLERANCE) <
           vector_length(way);
}

/* Along one axis, on which the zone runs from `low` to `high`. */
static void stop_at_edge(struct terrain_hit *hit, double from, double to, double low, double high,
                         struct point axis) {
    if (to >= low && to <= high) return;
    const double edge = to < low ? low : high;
    const double share = from == to ? 0 : greater(0, (edge - from) / (to - from));
    if (share >= hit->share) return;
    const struct point inwards = vector_step((struct point){0, 0}, axis, to < low ? 1 : -1);
    *hit = (struct terrain_hit){true, share, .normal = inwards};
}

struct terrain_hit terrain_sweep(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point to, double radius) {
    radius = greater(radius, TERRAIN_RADIUS_MIN);
    /* A way along the zone's edge may stray over it by rounding. */
    const struct point inside = terrain_clamp(terrain, to);
    if (fabs(inside.x - to.x) <= TERRAIN_TOLERANCE) to.x = inside.x;
    if (fabs(inside.y - to.y) <= TERRAIN_TOLERANCE) to.y = inside.y;
    const struct point way = vector_between(from, to);
    const struct point heading = vector_unit(way);
    struct terrain_hit hit = {.share = 1};
    stop_at_edge(&hit, from.x, to.x, terrain->bounds.low.x, terrain->bounds.high.x,
                 (struct point){1, 0});
    stop_at_edge(&hit, from.y, to.y, terrain->bounds.low.y, terrain->bounds.high.y,
                 (struct point){0, 1});

    struct wall_walk walk;
    wall_walk_start(&walk, &terrain->walls, doors, from, to, radius);
    walk.share = hit.share;
    for (const struct wall *wall; (wall = wall_walk_next(&walk));) {
        if (!wall_blocks(wall, from, to, radius)) continue;
        const double run = run_to_wall(wall, from, heading, radius);
        const double share = run / vector_length(way);
        if (share >= hit.share) continue;
        const struct contact contact = wall_contact(wall, vector_step(from, heading, run));
        hit = (struct terrain_hit){true, share, .normal = contact.normal};
        walk.share = share;
    }
    hit.at = terrain_clamp(terrain, hit.is_blocked ? vector_step(from, way, hit.share) : to);
    return hit;
}

/* The share of `way` at which a line meets the wall; INFINITY if it does not. */
static double crossing(const struct wall *wall, struct point from, struct point way) {
    const struct point heading = vector_unit(way);
    const double a_aside = vector_cross(heading, vector_between(from, wall->a));
    const double b_aside = vector_cross(heading, vector_between(from, wall->b));
    if (lesser(a_aside, b_aside) > TERRAIN_TOLERANCE ||
        greater(a_aside, b_aside) < -TERRAIN_TOLERANCE)
        return INFINITY;
    const double a_ahead = vector_dot(heading, vector_between(from, wall->a));
    const double b_ahead = vector_dot(heading, vector_between(from, wall->b));
    double ahead = 0;
    if (greater(fabs(a_aside), fabs(b_aside)) <= TERRAIN_TOLERANCE) {
        if (greater(a_ahead, b_ahead) < 0) return INFINITY;
        ahead = greater(0, lesser(a_ahead, b_ahead));
    } else {
        const double part = lesser(1, greater(0, a_aside / (a_aside - b_aside)));
        ahead = a_ahead + (b_ahead - a_ahead) * part;
    }
    return ahead < 0 ? INFINITY : ahead / vector_length(way);
}

struct terrain_hit terrain_trace(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point to) {
    if (terrain_holds(terrain, from) && terrain_is_solid(terrain, doors, from))
        return (struct terrain_hit){true, 0, from};
    struct terrain_hit hit = {.share = 1, .at = to};
    const struct point way = vector_between(from, to);
    if (vector_length(way) == 0) return hit;
    struct wall_walk walk;
    wall_walk_start(&walk, &terrain->walls, doors, from, to, 0);
    for (const struct wall *wall; (wall = wall_walk_next(&walk));) {
        const double share = crossing(wall, from, way);
        if (share >= hit.share) continue;
        const double side = vector_cross(wall_direction(wall), way) > 0 ? -1 : 1;
        hit = (struct terrain_hit){true, share, vector_step(from, way, share),
                                   wall_offset(wall, (struct point){0, 0}, 0, side)};
        walk.share = share;
    }
    return hit;
}
