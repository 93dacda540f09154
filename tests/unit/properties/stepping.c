#include "tests/unit/support/play.h"

/* Stops at random times and after random numbers of timers, and ticks now and then. */
static void wait_in_pieces(struct play *play, int64_t duration_ms, struct random *cuts) {
    struct world *world = play_world(play);
    const int64_t end_ms = world->now_ms + duration_ms;
    for (bool reached = false; !reached || world->now_ms < end_ms;) {
        const int64_t to_ms = world->now_ms + (int64_t)random_below(cuts, 120);
        const uint32_t steps = 1 + (uint32_t)random_below(cuts, 3);
        reached = world_advance(world, to_ms < end_ms ? to_ms : end_ms, steps);
        if (random_below(cuts, 8)) continue;
        realm_settle(&play->stage->realm);
        stage_flush(play->stage);
    }
    realm_settle(&play->stage->realm);
}

START_TEST(the_same_inputs_give_the_same_world_however_time_is_stepped) {
    struct play whole = play_start(SEED);
    struct play pieces = play_start(SEED);
    struct random cuts = {SEED};
    while (play_goes_on(&whole)) {
        const struct move move = play_choose(&whole);

        play_make(&whole, &move);
        if (move.kind == MOVE_WAIT) wait_in_pieces(&pieces, move.wait_ms, &cuts);
        else play_make(&pieces, &move);

        play_require(&whole, world_hash(play_world(&whole)) == world_hash(play_world(&pieces)),
                     "the worlds differ");
    }
    play_free(&whole);
    play_free(&pieces);
}
END_TEST

START_TEST(another_seed_gives_another_world) {
    struct play one = play_start(1);
    struct play other = play_start(2);
    ck_assert_uint_ne(world_hash(play_world(&one)), world_hash(play_world(&other)));
    play_free(&one);
    play_free(&other);
}
END_TEST

Suite *stepping_suite(void) {
    return suite_of("stepping", TESTS(another_seed_gives_another_world),
                    TESTS(the_same_inputs_give_the_same_world_however_time_is_stepped));
}
