/* The sliding rule, which terrain.h states. */
#include "content/terrain/walls.h"

/* Any more are left to the sweep, which stops the body at them. */
enum { TOUCHES_MAX = 32 };

struct touches {
    struct touch {
        struct point normal;
        const struct wall *wall; /* NULL for the zone's edge */
        bool is_corner;
    } at[TOUCHES_MAX];
    uint32_t count;
};

static void touch_edges(struct touches *touches, double at, double low, double high,
                        struct point axis) {
    if (at <= low + TERRAIN_TOLERANCE) touches->at[touches->count++] = (struct touch){axis};
    if (at >= high - TERRAIN_TOLERANCE)
        touches->at[touches->count++] = (struct touch){{-axis.x, -axis.y}};
}

/* A body that exactly fits a corridor would otherwise wedge between the corners of its mouth. */
static struct point squared_up(struct contact contact, double radius) {
    const double least = radius - 0.75 * TERRAIN_TOLERANCE;
    const struct point normal = contact.normal;
    if (!contact.is_corner) return normal;
    if (fabs(normal.x) * contact.distance >= least) return (struct point){copysign(1, normal.x), 0};
    if (fabs(normal.y) * contact.distance >= least) return (struct point){0, copysign(1, normal.y)};
    return normal;
}

static void find_touches(struct touches *touches, const struct terrain *terrain,
                         const struct doors *doors, struct point centre, double radius) {
    touches->count = 0;
    touch_edges(touches, centre.x, terrain->bounds.low.x, terrain->bounds.high.x,
                (struct point){1, 0});
    touch_edges(touches, centre.y, terrain->bounds.low.y, terrain->bounds.high.y,
                (struct point){0, 1});
    struct wall_walk walk;
    wall_walk_start(&walk, &terrain->walls, doors, centre, centre, radius);
    for (const struct wall *wall; touches->count < TOUCHES_MAX && (wall = wall_walk_next(&walk));) {
        const struct contact contact = wall_contact(wall, centre);
        if (contact.distance <= radius + TERRAIN_TOLERANCE)
            touches->at[touches->count++] =
                (struct touch){squared_up(contact, radius), wall, contact.is_corner};
    }
}

static bool is_allowed(const struct touches *touches, struct point velocity) {
    EACH (touch, touches) {
        if (vector_dot(velocity, touch->normal) < -PARALLEL * vector_length(velocity)) return false;
    }
    return true;
}

/* How far the body slides along the unit `heading` before it leaves what it touches. */
static double run_along(const struct touch *touch, struct point from, struct point heading,
                        double radius) {
    if (!touch->wall) return INFINITY;
    if (touch->is_corner) return radius / 4;
    return radius / 4 + greater(vector_dot(vector_between(from, touch->wall->a), heading),
                                vector_dot(vector_between(from, touch->wall->b), heading));
}

/* Step 3. Of two walls in line, the one that goes further counts. */
static struct point deflect(const struct touches *touches, struct point from, struct point push,
                            double radius, double *run) {
    struct point best = {0, 0};
    *run = 0;
    EACH (touch, touches) {
        const double into = vector_dot(push, touch->normal);
        const struct point velocity = vector_step(push, touch->normal, -into);
        if (into >= 0 || !is_allowed(touches, velocity)) continue;
        const double gain = vector_length(velocity) - vector_length(best);
        const double its_run = run_along(touch, from, vector_unit(velocity), radius);
        if (gain < -PARALLEL || (gain <= PARALLEL && its_run <= *run)) continue;
        best = velocity;
        *run = its_run;
    }
    return best;
}

struct terrain_leg terrain_slide(const struct terrain *terrain, const struct doors *doors,
                                 struct point from, struct point direction, double radius,
                                 double length) {
    const struct terrain_leg standing = {from, 0};
    const double scale = greater(fabs(direction.x), fabs(direction.y));
    if (scale == 0 || length <= 0) return standing;
    radius = greater(radius, TERRAIN_RADIUS_MIN);
    struct touches touches;
    find_touches(&touches, terrain, doors, from, radius);

    /* Scaled first, so that no direction is too long or too short to square. */
    struct point velocity = vector_unit((struct point){direction.x / scale, direction.y / scale});
    double pace = 1;
    double run = INFINITY;
    if (!is_allowed(&touches, velocity)) {
        velocity = deflect(&touches, from, velocity, radius, &run);
        pace = lesser(1, vector_length(velocity));
    }
    if (pace < TERRAIN_PACE_MIN) return standing;
    run = lesser(lesser(run, length), terrain->span);
    const struct point aim = vector_step(from, vector_unit(velocity), run);
    const struct point to = terrain_sweep(terrain, doors, from, aim, radius).at;
    return to.x == from.x && to.y == from.y ? standing : (struct terrain_leg){to, pace};
}
