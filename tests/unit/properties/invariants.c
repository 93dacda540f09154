#include "tests/unit/support/links.h"
#include "tests/unit/support/soundness.h"

START_TEST(the_world_is_sound_after_every_step) {
    struct play play = play_start(SEED);
    while (play_goes_on(&play)) {
        const struct move move = play_choose(&play);
        play_make(&play, &move);
        play_require_soundness(&play);
        play_require_sound_links(&play);
    }
    play_free(&play);
}
END_TEST

Suite *invariants_suite(void) {
    return suite_of("invariants", NULL, TESTS(the_world_is_sound_after_every_step));
}
