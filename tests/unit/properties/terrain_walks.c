/* Bodies in random terrain, against a plain measure of the distance to every wall. */
#include "base/random.h"
#include "content/terrain/route.h"
#include "tests/unit/support/suite.h"

enum { SIDE = 16, TRIANGLES = 6, SCENES = 12 };

struct scene {
    uint64_t seed;
    struct random random;
    struct arena arena;
    bool solid[SIDE * SIDE];
    struct point triangles[TRIANGLES][3];
    uint32_t triangle_count;
    double radius;
    const struct terrain *terrain;
};

static struct point any_point(struct scene *scene, double size) {
    const double x = random_fraction(&scene->random) * size;
    return (struct point){x, random_fraction(&scene->random) * size};
}

static void make_scene(struct scene *scene, uint32_t triangle_count, double radius) {
    arena_free(&scene->arena);
    scene->triangle_count = triangle_count;
    scene->radius = radius;
    struct terrain_plan plan = {SIDE, SIDE};
    for (int i = 0; i < SIDE * SIDE; i++)
        scene->solid[i] = random_below(&scene->random, 100) < (triangle_count ? 10 : 35);
    array_push(&plan.layers, (struct terrain_tiles){{0, 0}, SIDE, SIDE, scene->solid});
    for (uint32_t i = 0; i < triangle_count; i++) {
        const struct point base = any_point(scene, SIDE - 4);
        for (int j = 0; j < 3; j++) {
            const struct point step = any_point(scene, 5);
            scene->triangles[i][j] = (struct point){base.x + step.x, base.y + step.y};
        }
        array_push(&plan.shapes, (struct terrain_shape){scene->triangles[i], 3, true});
    }
    scene->terrain = terrain_make(&scene->arena, &plan);
    terrain_plan_free(&plan);
}

static double distance_to_line(struct point at, struct point a, struct point b) {
    const double x = b.x - a.x;
    const double y = b.y - a.y;
    const double part = fmax(0, fmin(1, ((at.x - a.x) * x + (at.y - a.y) * y) / (x * x + y * y)));
    return point_distance(at, (struct point){a.x + x * part, a.y + y * part});
}

static double clearance(const struct scene *scene, struct point at) {
    double least = INFINITY;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            if (!scene->solid[y * SIDE + x]) continue;
            const struct point nearest = {fmax(x, fmin(x + 1, at.x)), fmax(y, fmin(y + 1, at.y))};
            least = fmin(least, point_distance(at, nearest));
        }
    }
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        const struct point *corners = scene->triangles[i];
        for (int j = 0; j < 3; j++)
            least = fmin(least, distance_to_line(at, corners[j], corners[(j + 1) % 3]));
    }
    return least;
}

static void require_clear(const struct scene *scene, struct point from, struct point to) {
    const int steps = 1 + (int)(point_distance(from, to) * 10);
    for (int i = 0; i <= steps; i++) {
        const struct point at = {from.x + (to.x - from.x) * i / steps,
                                 from.y + (to.y - from.y) * i / steps};
        require_for_seed(scene->seed, clearance(scene, at) >= scene->radius - 2e-6,
                         "(%g, %g) is in a wall", at.x, at.y);
    }
    require_for_seed(scene->seed, terrain_fits(scene->terrain, NULL, to, scene->radius),
                     "the body does not fit at (%g, %g)", to.x, to.y);
}

static struct point free_point(struct scene *scene) {
    struct point spot = {0};
    const struct point wanted = any_point(scene, SIDE);
    require_for_seed(scene->seed,
                     terrain_nearest_free(scene->terrain, NULL, wanted, scene->radius, 99, &spot),
                     "nothing is free near (%g, %g)", wanted.x, wanted.y);
    return spot;
}

static const double radii[] = {0.4, 0.5, 0.1, 0.7};

/* A body may stand only if it is not free to go where it is pushed. */
static struct point push_until_it_stands(struct scene *scene, struct point at, struct point push) {
    for (int legs = 0; legs < 200; legs++) {
        const struct terrain_leg leg =
            terrain_slide(scene->terrain, NULL, at, push, scene->radius, 99);
        require_clear(scene, at, leg.to);
        if (leg.pace == 0) {
            const struct point on = {at.x + push.x * 0.01, at.y + push.y * 0.01};
            require_for_seed(scene->seed,
                             !terrain_fits(scene->terrain, NULL, on, scene->radius) ||
                                 clearance(scene, on) < scene->radius,
                             "stuck at (%.17g, %.17g)", at.x, at.y);
            return at;
        }
        at = leg.to;
    }
    ck_abort_msg("seed %" PRIu64 ": no rest near (%.17g, %.17g)", scene->seed, at.x, at.y);
    return at;
}

START_TEST(a_slide_never_enters_a_wall_and_never_sticks) {
    struct scene scene = {SEED, {SEED}};
    for (uint32_t round = 0; round < SCENES; round++) {
        make_scene(&scene, round % 3 ? TRIANGLES : 0, radii[round % COUNT_OF(radii)]);
        struct point at = free_point(&scene);
        for (int i = 0; i < 200; i++) {
            /* Half are the eight directions of a keyboard. */
            const double eighths = random_fraction(&scene.random) * 8;
            const double bearing = (i % 2 ? eighths : floor(eighths)) * M_PI / 4;
            at = push_until_it_stands(&scene, at, point_along((struct point){0, 0}, bearing, 1));
        }
    }
    arena_free(&scene.arena);
}
END_TEST

static void flood(const struct scene *scene, bool *reached, int x, int y) {
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE) return;
    if (scene->solid[y * SIDE + x] || reached[y * SIDE + x]) return;
    reached[y * SIDE + x] = true;
    flood(scene, reached, x - 1, y);
    flood(scene, reached, x + 1, y);
    flood(scene, reached, x, y - 1);
    flood(scene, reached, x, y + 1);
}

static bool tiles_connect(const struct scene *scene, struct point from, struct point to) {
    bool reached[SIDE * SIDE] = {0};
    flood(scene, reached, (int)fmin(from.x, SIDE - 1), (int)fmin(from.y, SIDE - 1));
    return reached[(int)fmin(to.y, SIDE - 1) * SIDE + (int)fmin(to.x, SIDE - 1)];
}

static bool walk_a_route(struct scene *scene, struct route *route) {
    struct point at = free_point(scene);
    const struct point goal = free_point(scene);
    const bool is_found = route_find(route, scene->terrain, NULL, at, goal, scene->radius,
                                     ROUTE_NODES_MAX) == ROUTE_FOUND;
    if (!scene->triangle_count && scene->radius <= 0.5)
        require_for_seed(scene->seed, is_found == tiles_connect(scene, at, goal),
                         "found is %d from (%g, %g) to (%g, %g)", is_found, at.x, at.y, goal.x,
                         goal.y);
    EACH (leg, &route->legs) {
        require_clear(scene, at, *leg);
        require_for_seed(scene->seed,
                         !terrain_sweep(scene->terrain, NULL, at, *leg, scene->radius).is_blocked &&
                             !terrain_trace(scene->terrain, NULL, at, *leg).is_blocked,
                         "the leg from (%g, %g) is blocked", at.x, at.y);
        at = *leg;
    }
    require_for_seed(scene->seed, !is_found || point_distance(at, goal) == 0,
                     "the route ends at (%g, %g)", at.x, at.y);
    return is_found;
}

START_TEST(a_route_never_enters_a_wall_and_exists_when_tiles_connect) {
    struct scene scene = {SEED, {SEED}};
    struct route route = {0};
    uint32_t found = 0;
    for (uint32_t round = 0; round < SCENES; round++) {
        make_scene(&scene, round % 3 ? TRIANGLES : 0, radii[round % COUNT_OF(radii)]);
        for (int i = 0; i < 40; i++) found += walk_a_route(&scene, &route);
    }
    ck_assert_uint_gt(found, 200);
    route_free(&route);
    arena_free(&scene.arena);
}
END_TEST

Suite *terrain_walks_suite(void) {
    return suite_of("terrain_walks", NULL,
                    TESTS(a_slide_never_enters_a_wall_and_never_sticks,
                          a_route_never_enters_a_wall_and_exists_when_tiles_connect));
}
