#include <stdalign.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/grid.h"
#include "base/id_map.h"
#include "base/name_map.h"
#include "base/random.h"
#include "tests/unit/support/suite.h"

enum { KEYS = 200, STEPS = 3000 };

static void require_same_entries(const struct id_map *map, void *const model[KEYS]) {
    uint32_t unvisited = 0;
    for (uint64_t key = 0; key < KEYS; key++) {
        require(id_map_get(map, key << 24U) == model[key], "key %" PRIu64 " is wrong", key);
        unvisited += model[key] != NULL;
    }
    require(map->count == unvisited, "the count is %u, not %u", map->count, unvisited);
    for (uint32_t cursor = 0; id_map_next(map, &cursor);) unvisited--;
    require(!unvisited, "a walk does not visit each entry once");
}

START_TEST(an_id_map_agrees_with_a_plain_array) {
    static char values[STEPS];
    struct id_map map = {0};
    void *model[KEYS] = {0};
    struct random random = {SEED};
    for (int step = 0; step < STEPS; step++) {
        require_same_entries(&map, model);
        const uint64_t key = random_below(&random, KEYS);
        model[key] = random_below(&random, 5) < 3 ? &values[step] : NULL;
        if (model[key]) id_map_put(&map, key << 24U, model[key]);
        else id_map_remove(&map, key << 24U);
    }
    id_map_free(&map);
}
END_TEST

START_TEST(a_name_map_keeps_the_last_value_of_each_name_as_it_grows) {
    char names[KEYS][16];
    struct name_map map = {0};
    ck_assert_ptr_null(name_map_get(&map, "n0"));
    for (int i = 0; i < KEYS; i++) {
        snprintf(names[i], sizeof names[i], "n%d", i);
        name_map_put(&map, names[i], &map);
        name_map_put(&map, names[i], names[i]);
    }
    for (int i = 0; i < KEYS; i++) ck_assert_ptr_eq(name_map_get(&map, names[i]), names[i]);
    ck_assert_ptr_eq(name_map_get(&map, "n17"), names[17]);
    ck_assert_ptr_null(name_map_get(&map, "N17"));
    ck_assert_uint_eq(map.count, KEYS);
    name_map_free(&map);
}
END_TEST

START_TEST(an_array_keeps_its_order) {
    ARRAY(char) letters = {0};
    array_reserve_one(&letters);
    ck_assert_uint_eq(letters.capacity, 1);
    for (const char *letter = "abcb"; *letter; letter++) array_push(&letters, *letter);
    array_reserve_one(&letters);
    array_insert(&letters, 0, 'x');
    array_insert(&letters, 5, 'y');
    array_remove_value(&letters, 'b');
    array_remove(&letters, 1);
    array_reach(&letters, 4);
    ck_assert_uint_eq(letters.count, 5);
    ck_assert_str_eq(letters.at, "xcby");
    array_free(&letters);
}
END_TEST

static void require_filled(const char *block, size_t size, char byte) {
    for (size_t i = 0; i < size; i++)
        require(block[i] == byte, "byte %zu of %zu is wrong", i, size);
}

START_TEST(an_arena_gives_zeroed_aligned_and_separate_blocks_even_after_a_reset) {
    struct arena arena = {0};
    struct random random = {SEED};
    for (int round = 0; round < 2; round++) {
        char *blocks[KEYS];
        size_t sizes[KEYS];
        for (int i = 0; i < KEYS; i++) {
            sizes[i] = random_below(&random, i % 50 == 49 ? 200000 : 500);
            blocks[i] = arena_new(&arena, 1, sizes[i]);
            require((uintptr_t)blocks[i] % alignof(max_align_t) == 0, "block %d is misaligned", i);
            require_filled(blocks[i], sizes[i], 0);
            memset(blocks[i], i + 1, sizes[i]);
        }
        for (int i = 0; i < KEYS; i++) require_filled(blocks[i], sizes[i], (char)(i + 1));
        arena_reset(&arena);
    }
    arena_free(&arena);
}
END_TEST

/* Four blocks, which fill from empty to crowded. */
static struct point some_point(struct random *random) {
    const double x = (double)random_below(random, 16) - 8;
    return (struct point){x, (double)random_below(random, 16) - 8};
}

START_TEST(a_grid_finds_just_what_is_in_a_box_whether_sparse_or_crowded) {
    struct grid grid = {.cell_size = 1};
    struct grid_spot spots[KEYS] = {0};
    struct point places[KEYS] = {0};
    struct grid_spots found = {0};
    struct random random = {SEED};
    for (int step = 0; step < STEPS; step++) {
        const uint64_t moved = random_below(&random, KEYS);
        places[moved] = some_point(&random);
        if (random_below(&random, 5)) grid_put(&grid, &spots[moved], places[moved]);
        else grid_remove(&grid, &spots[moved]);
        const struct point low = some_point(&random);
        const struct point high = {low.x + 5, low.y + 2};
        grid_search(&grid, low, high, &found);
        int times[KEYS] = {0};
        EACH_POINTER (spot, &found) times[spot - spots]++;
        for (int i = 0; i < KEYS; i++) {
            const bool is_inside = spots[i].block && places[i].x >= low.x &&
                                   places[i].x <= high.x && places[i].y >= low.y &&
                                   places[i].y <= high.y;
            require(times[i] == is_inside, "spot %d was found %d times", i, times[i]);
        }
    }
    array_free(&found);
    grid_free(&grid);
}
END_TEST

Suite *containers_suite(void) {
    return suite_of(
        "containers",
        TESTS(a_name_map_keeps_the_last_value_of_each_name_as_it_grows, an_array_keeps_its_order),
        TESTS(an_id_map_agrees_with_a_plain_array,
              a_grid_finds_just_what_is_in_a_box_whether_sparse_or_crowded,
              an_arena_gives_zeroed_aligned_and_separate_blocks_even_after_a_reset));
}
