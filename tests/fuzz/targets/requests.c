/* Each line is a request, an operator's actions in [ ], a wait as +MILLISECONDS, or @N to go on as
 * another player. All of them meet one new world. */
#include "base/hash.h"
#include "base/text.h"
#include "tests/fuzz/playing.h"

enum { PLAYERS = 3, LINES_MAX = 64, WAIT_MS_MAX = 3000, SEED_MOVES = 30 };

static int64_t number_in(struct span line, int64_t bound) {
    int64_t number = 0;
    for (size_t i = 1; i < line.length; i++) number = (number * 10 + (line.bytes[i] & 15)) % bound;
    return number;
}

/* Text is read as jansson reads it. Canonical text is JSON, and is its own canonical text. */
static void check_round_trip(struct span text) {
    struct arena arena = {0};
    struct buffer written = {0};
    const json_t *value = read_json(&arena, text, NULL);
    json_t *expected = json_loadb(text.bytes ? text.bytes : "", text.length,
                                  JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
    insist(value ? json_equal(value, expected) : !expected, "jansson reads it otherwise: %.*s",
           (int)text.length, text.bytes);
    json_decref(expected);
    if (value) {
        write_canonical(&written, NULL, value);
        const json_t *again = read_json(&arena, buffer_span(&written), NULL);
        struct buffer rewritten = {0};
        insist(again, "not JSON: %s", buffer_text(&written));
        write_canonical(&rewritten, NULL, again);
        insist(text_equal(buffer_text(&written), buffer_text(&rewritten)), "%s became %s",
               written.bytes, rewritten.bytes);
        buffer_free(&rewritten);
    }
    buffer_free(&written);
    arena_free(&arena);
}

static bool run(struct span input) {
    struct stage stage;
    playing_open(&stage, (struct setting){rich_game(), PLAYERS});
    struct player *player = stage.players.at[0];
    bool accepted = false;
    struct span line;
    for (int count = 0; count < LINES_MAX && take_part(&input, '\n', &line); count++) {
        const int first = line.length ? *line.bytes : 0;
        if (first == '@') {
            player = stage.players.at[number_in(line, PLAYERS)];
        } else if (first == '+') {
            playing_wait(&stage, number_in(line, WAIT_MS_MAX));
        } else if (first == '[') {
            playing_actions(&stage, player, line);
        } else if (playing_request(&stage, player, line)) {
            accepted = true;
        } else {
            check_round_trip(line);
        }
    }
    playing_wait(&stage, 250);
    insist_on_sound_world(&stage);
    stage_close(&stage);
    return accepted;
}

static void make_seed(uint64_t number, struct buffer *out) {
    struct stage stage;
    struct random random = {hash_scramble(number)};
    playing_open(&stage, (struct setting){rich_game(), PLAYERS});
    uint32_t player = 0;
    for (uint64_t count = 0; count <= number % SEED_MOVES; count++) {
        struct move move;
        if (!playing_at_random(&stage, &random, &move) && count < number % SEED_MOVES) continue;
        if (move.kind == MOVE_WAIT) {
            buffer_format(out, "+%d\n", (int)move.wait_ms);
            continue;
        }
        if (move.player != player) buffer_format(out, "@%u\n", move.player);
        player = move.player;
        buffer_format(out, "%s\n", move.text);
    }
    stage_close(&stage);
}

const struct target requests_target = {"requests", .run = run, .make_seed = make_seed,
                                       .seed_count = 400, .byte_percent = 15};
