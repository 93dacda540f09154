/* `unit` runs every suite, and `unit SUITE` one. Check prints a seeded test's seed after its name.
 * To run seed 40 alone, under a debugger: CK_FORK=no FIRST_SEED=40 LAST_SEED=40 unit SUITE. */
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/memory.h"
#include "tests/unit/support/suite.h"

enum { MESSAGE_BYTES_MAX = 1 << 16 };

/* The same names as in meson.build. */
static Suite *(*const suites[])(void) = {
    numbers_suite,        json_suite,
    containers_suite,     timers_suite,
    formulas_suite,       formula_errors_suite,
    content_errors_suite, content_mutations_suite,
    declarations_suite,   stats_suite,
    patches_suite,        frames_suite,
    store_suite,          ids_suite,
    copies_suite,         refusals_suite,
    saves_suite,          stepping_suite,
    invariants_suite,     maps_suite,
    map_errors_suite,     map_samples_suite,
    terrain_suite,        terrain_walks_suite,
    drops_suite,          secrets_suite,
    sightings_suite,      respecs_suite,
    mementos_suite,       shared_store_suite,
    steward_suite,        allotment_suite,
    abroad_suite,
};

int main(int argc, char **argv) {
    log_set_level(LEVEL_ERROR);
    check_set_max_msg_size(MESSAGE_BYTES_MAX);
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < COUNT_OF(suites); i++) srunner_add_suite(runner, suites[i]());
    srunner_run(runner, argc > 1 ? argv[1] : NULL, NULL, CK_ENV);
    const int run = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (!run) fputs("unit: no test was run; is that a suite's name?\n", stderr);
    return run && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
