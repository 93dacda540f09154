#include "content/terrain/route.h"
#include "tests/unit/support/map_files.h"

#define AT(x, y) ((struct point){x, y})

static struct arena arena;
static struct route route;

static const struct terrain *finish(struct terrain_plan *plan) {
    const struct terrain *terrain = terrain_make(&arena, plan);
    terrain_plan_free(plan);
    return terrain;
}

static void add_box(struct terrain_plan *plan, double left, double top, double right, double bottom,
                    uint32_t door) {
    const struct point corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    const struct point *points = arena_copy(&plan->arena, corners, sizeof corners);
    array_push(&plan->shapes, (struct terrain_shape){points, 4, true, door});
}

/* '#' is solid. */
static struct terrain_plan plan_of(uint32_t width, const char *rows) {
    const uint32_t height = (uint32_t)strlen(rows) / width;
    struct terrain_plan plan = {width, height};
    bool *solid = arena_new(&plan.arena, strlen(rows), sizeof *solid);
    for (size_t i = 0; rows[i]; i++) solid[i] = rows[i] == '#';
    array_push(&plan.layers, (struct terrain_tiles){{0, 0}, width, height, solid});
    return plan;
}

static const struct terrain *given_tiles(uint32_t width, const char *rows) {
    struct terrain_plan plan = plan_of(width, rows);
    return finish(&plan);
}

static const struct terrain *given_a_ledge(void) {
    return given_tiles(6, "......"
                          "......"
                          "####.."
                          "......");
}

static enum route_result find(const struct terrain *terrain, struct point from, struct point to,
                              double radius) {
    return route_find(&route, terrain, NULL, from, to, radius, ROUTE_NODES_MAX);
}

START_TEST(a_body_may_touch_a_wall_and_hang_over_the_edge) {
    const struct terrain *terrain = given_a_ledge();
    ck_assert(terrain_fits(terrain, NULL, AT(1, 1.6), 0.4));
    ck_assert(!terrain_fits(terrain, NULL, AT(1, 1.61), 0.4));
    ck_assert(!terrain_fits(terrain, NULL, AT(1, 2.5), 0.4));
    ck_assert(terrain_fits(terrain, NULL, AT(4.3, 1.7), 0.4));
    ck_assert(terrain_fits(terrain, NULL, AT(6, 0), 0.4));
    ck_assert(!terrain_fits(terrain, NULL, AT(6.01, 0), 0.4));
}
END_TEST

START_TEST(a_sweep_stops_at_a_side_a_corner_or_the_edge) {
    const struct terrain *terrain = given_a_ledge();
    struct terrain_hit hit = terrain_sweep(terrain, NULL, AT(1, 0), AT(1, 4), 0.4);
    ck_assert_double_eq_tol(hit.share, 0.4, 1e-12);
    assert_point(hit.normal, 0, -1);
    hit = terrain_sweep(terrain, NULL, AT(4.3, 0), AT(4.3, 4), 0.5);
    assert_point(hit.at, 4.3, 1.6);
    assert_point(hit.normal, 0.6, -0.8);
    hit = terrain_sweep(terrain, NULL, AT(5, 1), AT(9, 1), 0.4);
    assert_point(hit.at, 6, 1);
    assert_point(hit.normal, -1, 0);
    ck_assert(!terrain_sweep(terrain, NULL, AT(0, 1.6), AT(6, 1.6), 0.4).is_blocked);
}
END_TEST

START_TEST(nothing_passes_between_tiles_that_meet_at_a_corner) {
    const struct terrain *terrain = given_tiles(2, ".##.");
    const struct terrain_hit hit = terrain_trace(terrain, NULL, AT(0.5, 0.5), AT(1.5, 1.5));
    ck_assert_double_eq_tol(hit.share, 0.5, 1e-12);
    ck_assert_int_eq(find(terrain, AT(0.5, 0.5), AT(1.5, 1.5), 0), ROUTE_UNREACHABLE);
}
END_TEST

START_TEST(a_trace_gives_the_first_wall) {
    const struct terrain *terrain = given_a_ledge();
    const struct terrain_hit hit = terrain_trace(terrain, NULL, AT(1, 4), AT(1, 0));
    ck_assert_double_eq_tol(hit.share, 0.25, 1e-12);
    assert_point(hit.normal, 0, 1);
    ck_assert(!terrain_trace(terrain, NULL, AT(4.01, 0), AT(4.01, 4)).is_blocked);
    ck_assert(terrain_trace(terrain, NULL, AT(1, 2.5), AT(2, 2.5)).is_blocked);
}
END_TEST

START_TEST(a_slide_follows_a_whole_wall_in_one_leg) {
    const struct terrain *terrain = given_a_ledge();
    struct terrain_leg leg = terrain_slide(terrain, NULL, AT(0, 0), AT(3, 4), 0.4, 100);
    assert_point(leg.to, 1.2, 1.6);
    ck_assert_double_eq(leg.pace, 1);
    ck_assert_double_eq(terrain_slide(terrain, NULL, leg.to, AT(0, 1), 0.4, 100).pace, 0);
    leg = terrain_slide(terrain, NULL, leg.to, AT(3, 4), 0.4, 100);
    assert_point(leg.to, 4.1, 1.6);
    ck_assert_double_eq_tol(leg.pace, 0.6, 1e-12);
    for (int i = 0; i < 8; i++) leg = terrain_slide(terrain, NULL, leg.to, AT(3, 4), 0.4, 100);
    assert_point(leg.to, 6, 4);
    ck_assert_double_eq(leg.pace, 0);
}
END_TEST

START_TEST(the_nearest_free_spot_touches_the_wall) {
    struct point spot;
    ck_assert(terrain_nearest_free(given_a_ledge(), NULL, AT(1.3, 2.2), 0.4, 5, &spot));
    assert_point(spot, 1.3, 1.6);
    ck_assert(!terrain_nearest_free(given_a_ledge(), NULL, AT(1.3, 2.2), 0.4, 0.5, &spot));
    const struct terrain *cell = given_tiles(3, "####.####");
    ck_assert(terrain_nearest_free(cell, NULL, AT(0.5, 0.5), 0.4, 5, &spot));
    assert_point(spot, 1.4, 1.4);
    ck_assert(!terrain_nearest_free(cell, NULL, AT(0.5, 0.5), 0.6, 1e9, &spot));
}
END_TEST

START_TEST(a_route_takes_a_corridor_that_the_body_fits) {
    const struct terrain *terrain = given_tiles(7, "..#####"
                                                   "....###"
                                                   "###.###"
                                                   "###...."
                                                   "#####..");
    ck_assert_int_eq(find(terrain, AT(1, 1), AT(6, 4), 0.4), ROUTE_FOUND);
    ck_assert_uint_le(route.legs.count, 5);
    ck_assert_int_eq(find(terrain, AT(1, 1), AT(6, 4), 0.5), ROUTE_FOUND);
    ck_assert_int_eq(find(terrain, AT(1, 1), AT(6, 4), 0.51), ROUTE_UNREACHABLE);
    ck_assert_int_eq(find(terrain, AT(1, 1), AT(0.5, 3.5), 0.4), ROUTE_BLOCKED);
    ck_assert_int_eq(route_find(&route, terrain, NULL, AT(1, 1), AT(6, 4), 0.4, 5), ROUTE_TOO_FAR);
    ck_assert_uint_eq(route.legs.count, 0);
}
END_TEST

START_TEST(a_gap_between_shapes_is_found_wherever_it_lies) {
    for (int tenths = 0; tenths < 10; tenths++) {
        const double gap = 8 + tenths / 10.0;
        struct terrain_plan plan = {20, 20};
        add_box(&plan, 7, 0, 13, gap, 0);
        add_box(&plan, 7, gap + 1, 13, 20, 0);
        const struct terrain *terrain = finish(&plan);
        ck_assert_int_eq(find(terrain, AT(1, 1), AT(19, 2), 0.4), ROUTE_FOUND);
        ck_assert_int_eq(find(terrain, AT(1, 1), AT(10, gap + 0.5), 0.4), ROUTE_FOUND);
    }
}
END_TEST

START_TEST(a_door_blocks_only_while_it_is_shut) {
    struct terrain_plan plan = plan_of(3, ".#."
                                          "..."
                                          ".#.");
    add_box(&plan, 1, 1, 2, 2, 200);
    const struct terrain *terrain = finish(&plan);
    struct doors doors = {0};
    doors_set_open(&doors, 200, true);
    ck_assert(!terrain_is_solid(terrain, &doors, AT(1.5, 1.5)));
    ck_assert_int_eq(route_find(&route, terrain, &doors, AT(0, 0), AT(3, 0), 0.4, 99), ROUTE_FOUND);
    doors_set_open(&doors, 200, false);
    ck_assert(terrain_is_solid(terrain, &doors, AT(1.5, 1.5)));
    ck_assert_int_eq(find(terrain, AT(0, 0), AT(3, 0), 0.4), ROUTE_UNREACHABLE);
    /* It shut on this body's rim. */
    assert_point(terrain_sweep(terrain, &doors, AT(0.8, 1.5), AT(3, 1.5), 0.4).at, 0.8, 1.5);
    ck_assert_int_eq(find(terrain, AT(0.8, 1.5), AT(0, 0), 0.4), ROUTE_FOUND);
}
END_TEST

START_TEST(a_vast_zone_needs_no_more_nodes_than_a_small_one) {
    struct terrain_plan plan = {1e9, 1e9};
    const struct terrain *empty = terrain_make(&arena, &plan);
    ck_assert_int_eq(route_find(&route, empty, NULL, AT(0, 0), AT(1e9, 1e9), 1, 0), ROUTE_FOUND);
    add_box(&plan, 4e8, 0, 5e8, 9e8, 0);
    ck_assert_int_eq(find(finish(&plan), AT(0, 0), AT(1e9, 0), 0.4), ROUTE_FOUND);
}
END_TEST

START_TEST(a_shut_room_in_a_large_map_is_unreachable_and_a_long_way_round_is_too_far) {
    struct terrain_plan plan = {1000, 1000};
    bool *solid = arena_new(&plan.arena, 1000000, sizeof *solid);
    for (size_t y = 0; y < 998; y++) solid[y * 1000 + 500] = true;
    solid[1] = solid[1000] = true;
    array_push(&plan.layers, (struct terrain_tiles){{0, 0}, 1000, 1000, solid});
    const struct terrain *terrain = finish(&plan);
    ck_assert_int_eq(find(terrain, AT(300, 300), AT(0.5, 0.5), 0.4), ROUTE_UNREACHABLE);
    ck_assert_int_eq(find(terrain, AT(499, 9), AT(502, 9), 0.4), ROUTE_TOO_FAR);
    ck_assert_int_eq(find(terrain, AT(499, 950), AT(502, 950), 0.4), ROUTE_FOUND);
}
END_TEST

Suite *terrain_suite(void) {
    return suite_of(
        "terrain",
        TESTS(a_body_may_touch_a_wall_and_hang_over_the_edge,
              a_sweep_stops_at_a_side_a_corner_or_the_edge,
              nothing_passes_between_tiles_that_meet_at_a_corner, a_trace_gives_the_first_wall,
              a_slide_follows_a_whole_wall_in_one_leg, the_nearest_free_spot_touches_the_wall,
              a_route_takes_a_corridor_that_the_body_fits,
              a_gap_between_shapes_is_found_wherever_it_lies, a_door_blocks_only_while_it_is_shut,
              a_vast_zone_needs_no_more_nodes_than_a_small_one,
              a_shut_room_in_a_large_map_is_unreachable_and_a_long_way_round_is_too_far),
        NULL);
}
