/* The input is a journal of the rich game. It is played as `questd replay` plays one, but for a few
 * seconds of game time at most, and whatever game it says that it was recorded under. */
#include "base/hash.h"
#include "base/text.h"
#include "protocol/patch.h"
#include "save/rewriting.h"
#include "save/snapshot.h"
#include "tests/fuzz/playing.h"
#include "tools/replay/playback.h"

enum { LINES_MAX = 64, TIME_MS_MAX = 8000, SEED_MOVES = 20 };

static bool follow(struct playback *playback, const json_t *entry, struct error *error) {
    const int64_t time_ms = entry_time_ms(entry);
    if (time_ms < playback->realm.world->now_ms || time_ms > TIME_MS_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it is out of order, or too late");
    return playback_advance(playback, time_ms, entry, error) &&
           playback_apply(playback, entry, error);
}

/* What --events and --show would print. */
static void check_output(struct playback *playback) {
    const struct world *world = playback->realm.world;
    struct span happened = buffer_span(&playback->happened);
    for (struct span line; take_part(&happened, '\n', &line) && line.length;) insist_on_json(line);
    struct buffer state = {0};
    uint32_t cursor = 0;
    for (const struct character *character = NULL;
         (character = id_map_next(&playback->realm.vault->characters, &cursor));) {
        state.length = 0;
        write_object(&state, NULL);
        patch_write_all_of(&state, world, character->actor);
        write_object_end(&state);
        insist_on_json(buffer_span(&state));
    }
    buffer_free(&state);
    world_hash(world);
}

static bool run(struct span input) {
    const struct content *game = rich_game();
    struct playback playback = {&game, 1, .store = open_forgetful_store()};
    struct error error = {0};
    bool ok = true;
    int count = 0;
    for (struct span line; ok && count < LINES_MAX && take_part(&input, '\n', &line) && input.bytes;
         count++) {
        struct arena arena = {0};
        const json_t *entry = read_json(&arena, line, NULL);
        ok = count ? follow(&playback, entry, &error) : playback_start(&playback, entry, &error);
        arena_free(&arena);
    }
    if (!ok) insist_on_sound_error(&error);
    if (playback.realm.world) check_output(&playback);
    playback_close(&playback);
    return ok && count > 1;
}

static void leave_and_come_back(struct stage *stage) {
    struct vault *vault = stage->realm.vault;
    const struct player *player = stage->players.at[--stage->players.count];
    const uint64_t id = player->account->id;
    struct records rows = {0};
    struct error error;
    realm_call_off_battles(&stage->realm);
    realm_leave(&stage->realm, player->character, player->viewer);
    snapshot_write(&rows, stage->realm.world, player->account, &stage->realm.scratch);
    vault_write_due(vault);
    vault_drop(vault, player->account);
    struct account *account = vault_adopt(vault, id);
    account->holds = 1;
    insist(vault_read_account(vault, account, &rows, &error), "%s", error.message);
    playing_enter(stage, account->characters.at[0]);
    records_free(&rows);
}

/* What a game master can do to a character. */
static void rewrite(struct stage *stage) {
    struct vault *vault = stage->realm.vault;
    const struct player *player = stage->players.at[0];
    struct records rows = {0};
    character_rename(vault, player->character, "elm", "elm");
    realm_call_off_battles(&stage->realm);
    realm_leave(&stage->realm, player->character, player->viewer);
    character_copy_rows(&rows, vault, player->character);
    character_replace(vault, player->account, &rows, "rollback");
    character_delete(vault, player->account->characters.at[0], "character.delete");
    records_free(&rows);
}

static void make_seed(uint64_t number, struct buffer *out) {
    struct stage stage;
    struct realm *realm = &stage.realm;
    struct random random = {hash_scramble(number)};
    struct move move;
    playing_open(&stage, (struct setting){rich_game(), 1 + number % 2, .journal_bytes = INT32_MAX});
    for (uint64_t left = random_below(&random, SEED_MOVES); left; left--) {
        const uint64_t draw = random_below(&random, 60);
        if (draw == 0) leave_and_come_back(&stage);
        else if (draw == 1) world_destroy(realm_reload(realm, stage.content, ""));
        else if (draw == 2) realm_set_wall(realm, world_wall_ms(realm->world) + 86400000);
        else playing_at_random(&stage, &random, &move);
    }
    if (number % 5 == 1) rewrite(&stage);
    if (number % 5 == 0) {
        realm_drop(realm, stage.players.at[0]->character, stage.players.at[0]->viewer);
        realm_end_lingering(realm);
        realm_hash(realm);
        journal_end(&realm->vault->journal, realm->world, "stopped");
    }
    buffer_add(out, realm->vault->journal.unwritten.bytes, realm->vault->journal.unwritten.length);
    stage_close(&stage);
}

const struct target journals_target = {"journals", .run = run, .make_seed = make_seed,
                                       .seed_count = 150, .byte_percent = 5};
