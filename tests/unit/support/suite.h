/* The suites, and how one is put together. */
#pragma once

#include <check.h>
#include <inttypes.h>
#include <stdint.h>

Suite *numbers_suite(void);
Suite *json_suite(void);
Suite *containers_suite(void);
Suite *timers_suite(void);
Suite *formulas_suite(void);
Suite *formula_errors_suite(void);
Suite *content_errors_suite(void);
Suite *content_mutations_suite(void);
Suite *declarations_suite(void);
Suite *stats_suite(void);
Suite *drops_suite(void);
Suite *patches_suite(void);
Suite *frames_suite(void);
Suite *store_suite(void);
Suite *shared_store_suite(void);
Suite *steward_suite(void);
Suite *allotment_suite(void);
Suite *ids_suite(void);
Suite *abroad_suite(void);
Suite *copies_suite(void);
Suite *refusals_suite(void);
Suite *saves_suite(void);
Suite *secrets_suite(void);
Suite *sightings_suite(void);
Suite *stepping_suite(void);
Suite *invariants_suite(void);
Suite *respecs_suite(void);
Suite *mementos_suite(void);
Suite *maps_suite(void);
Suite *map_errors_suite(void);
Suite *map_samples_suite(void);
Suite *terrain_suite(void);
Suite *terrain_walks_suite(void);

#define TESTS(...) ((const TTest *const[]){__VA_ARGS__, NULL})

/* Either list may be NULL. Each of `seeded` runs once for each seed, which it reads as SEED. The
 * seeds are 1 to 3, unless the environment has FIRST_SEED or LAST_SEED. */
Suite *suite_of(const char *name, const TTest *const *plain, const TTest *const *seeded);
#define SEED ((uint64_t)_i)

/* For loops: unlike ck_assert_msg, it costs no system call when it holds. */
#define require(condition, ...) \
    do { \
        if (!(condition)) ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define require_for_seed(seed, condition, format, ...) \
    require(condition, "seed %" PRIu64 ": " format, (seed), __VA_ARGS__)
