#include "base/text.h"
#include "protocol/queries.h"
#include "tests/unit/support/play.h"

static bool is_query(const struct move *move) {
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; move->op && (spec = commands_next(&cursor));) {
        if (text_equal(spec->op.name, move->op)) return spec->is_query;
    }
    return false;
}

/* It rises whenever the world reports a change or an event. */
static uint64_t reports_so_far(const struct play *play) {
    return play->stage->realm.views.stamp;
}

START_TEST(a_refusal_or_a_query_changes_nothing_and_reports_nothing) {
    struct play play = play_start(SEED);
    uint32_t noticed = 0;
    while (play_goes_on(&play)) {
        const struct move move = play_choose(&play);
        const uint64_t hash = world_hash(play_world(&play));
        const uint64_t reports = reports_so_far(&play);

        const bool done = play_make(&play, &move);

        const bool changed = world_hash(play_world(&play)) != hash;
        const bool reported = reports_so_far(&play) != reports;
        noticed += changed && reported;
        if (done && !is_query(&move)) continue;
        play_require(&play, !changed, "the state changed");
        play_require(&play, !reported, "a change was reported");
    }
    play_require(&play, noticed > PLAY_MOVES / 10, "only %u changes were noticed", noticed);
    play_free(&play);
}
END_TEST

Suite *refusals_suite(void) {
    return suite_of("refusals", NULL,
                    TESTS(a_refusal_or_a_query_changes_nothing_and_reports_nothing));
}
