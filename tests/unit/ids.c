/* Ids come in blocks that take millions of items to use up, so no other test reaches a block's end.
 */
#include <unistd.h>

#include "tests/unit/support/fixtures.h"

enum { SAVE_WAIT_MS = 120000 };

static const char game[] =
    "{'items': {'herb': {}},"
    " 'effects': {'bloom': {'duration': 1, 'on_expire': [{'do': 'give', 'item': 'herb'}]}},"
    " 'zones': {'field': {'size': [10, 10]}}, 'actors': {'hero': {'playable': true}}}";

/* Returns the last. Each must be higher than the one before. */
static uint64_t use_ids(struct world *world, uint64_t count, uint64_t last) {
    for (; count; count--) {
        const uint64_t id = world_new_id(world);
        require(id > last, "id %" PRIu64 " follows %" PRIu64, id, last);
        last = id;
    }
    return last;
}

START_TEST(ids_keep_rising_across_blocks_and_a_restart) {
    struct stage *stage = given_a_stage(game);
    uint64_t last = 0;
    for (int quarter = 0; quarter < 5; quarter++) {
        last = use_ids(stage->realm.world, ID_BLOCK_SIZE / 4, last);
        ck_assert(vault_drain(stage->realm.vault, SAVE_WAIT_MS));
        ck_assert(!vault_is_stalled(stage->realm.vault));
    }
    struct error error;
    ck_assert(stage_restart(stage, &error));
    ck_assert_uint_gt(world_new_id(stage->realm.world), last);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_world_that_is_short_of_ids_waits_for_the_next_block) {
    struct stage *stage = given_a_stage(game);
    struct player *player = given_a_player(stage, "ash");
    struct world *world = stage->realm.world;
    when_running(stage, player, "[{'do': 'apply', 'effect': 'bloom'}]");
    realm_settle(&stage->realm);
    use_ids(world, world_ids_left(world), 0);

    ck_assert(vault_is_stalled(stage->realm.vault));
    ck_assert(!realm_advance(&stage->realm, 1000));
    ck_assert(vault_drain(stage->realm.vault, SAVE_WAIT_MS));
    ck_assert(realm_advance(&stage->realm, 1000));

    stage_flush(stage);
    ck_assert_uint_eq(json_object_size(json_object_get(player->state, "items")), 1);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_commit_that_is_done_has_no_age_however_late_it_is_taken) {
    struct stage *stage = given_a_stage(game);
    struct vault *vault = stage->realm.vault;
    ck_assert(vault_drain(vault, SAVE_WAIT_MS));
    vault_save_time(vault);
    vault_pump(vault, 0);
    for (int waited_ms = 0; waited_ms < SAVE_WAIT_MS; waited_ms++) {
        if (worker_commit_age_ms(vault->worker) >= 0) usleep(1000);
    }
    ck_assert_ptr_nonnull(vault->committing);
    ck_assert_int_eq(worker_commit_age_ms(vault->worker), -1);
    stage_destroy(stage);
}
END_TEST

Suite *ids_suite(void) {
    return suite_of("ids",
                    TESTS(ids_keep_rising_across_blocks_and_a_restart,
                          a_world_that_is_short_of_ids_waits_for_the_next_block,
                          a_commit_that_is_done_has_no_age_however_late_it_is_taken),
                    NULL);
}
