/* The game in tests/unit/game, damaged at random. Whatever is done to it, the loader either says
 * what is wrong or gives a game that can be played. */
#include "base/files.h"
#include "content/source.h"
#include "tests/unit/support/play.h"
#include "tests/unit/support/spots.h"

enum { MUTANTS = 100, MOVES_PER_MUTANT = 60, FILE_BYTES_MAX = 1 << 20 };

/* Its files, as one, but for that which needs a script. */
static json_t *given_the_game(void) {
    struct paths paths = {0};
    struct error error;
    require(files_find(RICH_GAME_DIR, ".json", NULL, &paths, &error), "%s", error.message);
    json_t *game = json_object();
    EACH_POINTER (path, &paths) {
        if (strstr(path, "/scripted.json")) continue;
        struct buffer text = {0};
        struct problems problems = {0};
        require(files_read_text(path, FILE_BYTES_MAX, &text, &error), "%s", error.message);
        struct source source = source_parse(path, buffer_text(&text), &problems);
        require(source.root, "%s is not JSON", path);
        merge_patch(game, source.root);
        source_free(&source);
    }
    paths_free(&paths);
    return game;
}

static json_t *any_value(const struct spots *spots, struct random *random) {
    static const char *const odd[] = {
        "null", "true", "0",    "-1",      "1e-9", "1e308",    "''",
        "[]",   "{}",   "[[]]", "'1 / 0'", "'hp'", "'-1e300'", "9007199254740993"};
    if (random_below(random, 3)) return given_json(odd[random_below(random, COUNT_OF(odd))]);
    return json_deep_copy(spots->at[random_below(random, spots->count)].value);
}

static void mutate(json_t *game, struct random *random) {
    struct spots spots = {0};
    find_spots(game, &spots);
    require(spots.count, "the game is empty");
    const struct spot at = spots.at[random_below(random, spots.count)];
    if (random_below(random, 4)) {
        json_t *value = any_value(&spots, random);
        if (at.key) json_object_set_new(at.parent, at.key, value);
        else json_array_set_new(at.parent, at.index, value);
    } else if (at.key) {
        json_object_del(at.parent, at.key);
    } else {
        json_array_remove(at.parent, at.index);
    }
    array_free(&spots);
}

static struct content *load_or_explain(const char *text, uint64_t seed, int mutant) {
    struct problems problems = {0};
    struct content *content = content_load_text("game.json", text, &game_vocabulary, &problems);
    require_for_seed(seed, !content == (problems.errors > 0), "mutant %d has %u errors", mutant,
                     problems.errors);
    EACH (problem, &problems.list)
        require_for_seed(seed, *problem->file && *problem->message,
                         "mutant %d has a problem with no file or no cause", mutant);
    problems_free(&problems);
    return content;
}

static void play_briefly(struct content *content, uint64_t seed) {
    if (!content->game.start.class || !content->game.start.zone) {
        content_free(content);
        return;
    }
    struct play play = play_start_on(content, seed);
    while (play.moves < MOVES_PER_MUTANT) {
        const struct move move = play_choose(&play);
        play_make(&play, &move);
    }
    play_free(&play);
}

START_TEST(a_game_with_a_changed_value_is_refused_or_plays) {
    json_t *original = given_the_game();
    struct random random = {SEED};
    int loaded = 0;
    for (int mutant = 0; mutant < MUTANTS; mutant++) {
        json_t *game = json_deep_copy(original);
        mutate(game, &random);
        char *text = json_dumps(game, JSON_COMPACT);
        struct content *content = load_or_explain(text, SEED, mutant);
        loaded += content != NULL;
        if (content) play_briefly(content, SEED * MUTANTS + mutant);
        free(text);
        json_decref(game);
    }
    ck_assert_int_gt(loaded, MUTANTS / 20);
    ck_assert_int_lt(loaded, MUTANTS / 2);
    json_decref(original);
}
END_TEST

START_TEST(a_game_with_a_changed_byte_or_cut_short_is_refused_or_loads) {
    static const char bytes[] = "\0{}[],:\"\\/*\n(.0\xff";
    json_t *game = given_the_game();
    char *text = json_dumps(game, JSON_COMPACT);
    struct random random = {SEED};
    for (int mutant = 0; mutant < MUTANTS; mutant++) {
        char *at = text + random_below(&random, strlen(text));
        const char original = *at;
        *at = bytes[random_below(&random, sizeof bytes - 1)];
        struct content *content = load_or_explain(text, SEED, mutant);
        if (content) content_free(content);
        *at = original;
    }
    free(text);
    json_decref(game);
}
END_TEST

Suite *content_mutations_suite(void) {
    return suite_of("content_mutations", NULL,
                    TESTS(a_game_with_a_changed_value_is_refused_or_plays,
                          a_game_with_a_changed_byte_or_cut_short_is_refused_or_loads));
}
