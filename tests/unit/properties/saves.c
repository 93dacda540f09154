#include "tests/unit/support/play.h"

enum { MOVES_BETWEEN_RESTARTS = 400, MOVES_WITH_COMMITS = 1500, SAVE_WAIT_MS = 60000 };

#define TEST_GAME(name) (RICH_GAME_DIR "/../../games/" name)

static void leave_but_stay_in_memory(struct play *play, struct player *player) {
    realm_leave(&play->stage->realm, player->character, player->viewer);
    player->viewer = NULL;
}

static uint64_t hash_of(const struct play *play, const struct player *player) {
    uint64_t hash = actor_hash(play_world(play), player->character->actor);
    EACH_POINTER (unit, &player->character->actor->units)
        hash += actor_hash(play_world(play), unit);
    return hash;
}

static char *state_of(const struct play *play, const struct player *player) {
    struct buffer state = {0};
    state_write(&state, play_world(play), player->character);
    return buffer_text(&state);
}

static void require_same_worlds(const struct play *loaded, const struct play *kept) {
    if (world_hash(play_world(loaded)) == world_hash(play_world(kept))) return;
    for (size_t i = 0; i < PLAY_PLAYERS; i++) {
        const struct player *a = loaded->stage->players.at[i];
        const struct player *b = kept->stage->players.at[i];
        play_require(loaded, hash_of(loaded, a) == hash_of(kept, b),
                     "%s differs:\n  loaded %s\n  kept   %s", a->name, state_of(loaded, a),
                     state_of(kept, b));
    }
    play_abort(loaded, "the worlds differ");
}

/* Two plays make the same moves. In one, whoever leaves is saved, dropped and loaded again. */
START_TEST(a_save_and_a_load_change_nothing_and_play_goes_on_the_same) {
    struct play loaded = play_start(SEED);
    struct play kept = play_start(SEED);
    while (play_goes_on(&loaded)) {
        const struct move move = play_choose(&loaded);

        play_make(&loaded, &move);
        if (move.kind == MOVE_LEAVE) leave_but_stay_in_memory(&kept, play_player(&kept, &move));
        else play_make(&kept, &move);

        require_same_worlds(&loaded, &kept);
    }
    play_free(&loaded);
    play_free(&kept);
}
END_TEST

static void restart_and_compare(struct play *play) {
    uint64_t hashes[PLAY_PLAYERS];
    char *states[PLAY_PLAYERS];
    struct player *const *players = play->stage->players.at;
    realm_call_off_battles(&play->stage->realm);
    EACH_POINTER (player, &play->stage->players) {
        if (player->viewer) leave_but_stay_in_memory(play, player);
    }
    realm_end_lingering(&play->stage->realm);
    for (size_t i = 0; i < PLAY_PLAYERS; i++) {
        hashes[i] = hash_of(play, players[i]);
        states[i] = state_of(play, players[i]);
    }
    EACH_POINTER (player, &play->stage->players)
        vault_release(play->stage->realm.vault, player->account);

    struct error error;
    play_require(play, stage_restart(play->stage, &error), "%s", error.message);

    for (size_t i = 0; i < PLAY_PLAYERS; i++) {
        play_require(play, hash_of(play, players[i]) == hashes[i],
                     "a restart changed %s:\n  from %s\n  to   %s", players[i]->name, states[i],
                     state_of(play, players[i]));
        free(states[i]);
    }
    realm_settle(&play->stage->realm);
}

START_TEST(a_restart_leaves_each_character_as_it_was) {
    struct play play = play_start(SEED);
    while (play_goes_on(&play)) {
        const struct move move = play_choose(&play);
        play_make(&play, &move);
        if (play.moves % MOVES_BETWEEN_RESTARTS == 0) restart_and_compare(&play);
    }
    play_free(&play);
}
END_TEST

/* These change unreported, and a row that waits brings them a few seconds later. */
static json_t *without_counters(const char *text) {
    json_t *state = json_loads(text, 0, NULL);
    json_object_del(state, "played");
    json_object_del(state, "serial");
    json_object_del(state, "chat_due");
    return state;
}

static void require_row_as_stored(const struct play *play, const struct player *player) {
    struct store *store = play->stage->store;
    struct records rows = {0};
    struct error error;
    char id[NUMBER_TEXT_BYTES];
    ck_assert(
        store->ops->find(store, LOOKUP_CHARACTER_ID, format_id(id, player->id), &rows, &error));
    const struct character_record *row = rows.list.at[0].fields;
    const struct actor *actor = player->character->actor;
    char *state = state_of(play, player);
    json_t *both[] = {without_counters(row->state), without_counters(state)};
    play_require(
        play,
        json_equal(both[0], both[1]) && row->level == actor_level(actor) && row->xp == actor->xp,
        "the row of %s could wait:\n  stored %s\n  now    %s", player->name, row->state, state);
    json_decref(both[0]);
    json_decref(both[1]);
    free(state);
    records_free(&rows);
}

static uint32_t check_rows_that_can_wait(struct play *play) {
    struct vault *vault = play->stage->realm.vault;
    uint32_t count = 0;
    vault_write_due(vault);
    EACH_POINTER (player, &play->stage->players) {
        if (!player->viewer || !character_row_can_wait(play_world(play), player->character))
            continue;
        ck_assert(vault_drain(vault, SAVE_WAIT_MS));
        require_row_as_stored(play, player);
        count++;
    }
    return count;
}

/* In the rich game no character is ever at rest, so this plays plainer ones. */
START_TEST(a_row_that_a_commit_may_leave_out_would_have_been_the_same) {
    static const char *const games[] = {TEST_GAME("hoard"), TEST_GAME("market"),
                                        TEST_GAME("trees")};
    struct play play = play_start_in(games[SEED % COUNT_OF(games)], SEED);
    uint32_t compared = 0;
    while (play.moves < MOVES_WITH_COMMITS) {
        const struct move move = play_choose(&play);
        play_make(&play, &move);
        compared += check_rows_that_can_wait(&play);
    }
    ck_assert_uint_gt(compared, MOVES_WITH_COMMITS / 20);
    play_free(&play);
}
END_TEST

Suite *saves_suite(void) {
    return suite_of("saves", NULL,
                    TESTS(a_save_and_a_load_change_nothing_and_play_goes_on_the_same,
                          a_restart_leaves_each_character_as_it_was,
                          a_row_that_a_commit_may_leave_out_would_have_been_the_same));
}
