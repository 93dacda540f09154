#include "tests/unit/support/suite.h"

#include <stdlib.h>

enum { FIRST_SEED = 1, LAST_SEED = 3, TIMEOUT_SECONDS = 300 };

static int setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

Suite *suite_of(const char *name, const TTest *const *plain, const TTest *const *seeded) {
    const int first = setting("FIRST_SEED", FIRST_SEED);
    const int last = setting("LAST_SEED", first > LAST_SEED ? first : LAST_SEED);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    for (; plain && *plain; plain++) tcase_add_test(tests, *plain);
    for (; seeded && *seeded; seeded++) tcase_add_loop_test(tests, *seeded, first, last + 1);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    return suite;
}
