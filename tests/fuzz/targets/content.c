/* The input is up to three files: two of JSON, and a script. They are loaded as `questd check`
 * loads them, and a game that can be played is played at random. */
#include <sys/stat.h>

#include "content/catalog.h"
#include "tests/fuzz/playing.h"
#include "tools/check/design.h"

enum { MOVES = 16 };

static const char *const files[] = {"game/game.json", "game/more.json", "game/scripts/storm.lua"};

static void start(void) {
    insist(mkdir("game", 0700) == 0 && mkdir("game/scripts", 0700) == 0, "cannot make the folders");
}

static void play(const struct content *content) {
    struct stage stage;
    struct random random = {1};
    struct move move;
    playing_open(&stage, (struct setting){content, .players = 2});
    for (int count = 0; count < MOVES; count++) playing_at_random(&stage, &random, &move);
    playing_wait(&stage, 1000);
    vault_write_due(stage.realm.vault);
    stage_close(&stage);
}

static bool run(struct span input) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct span file = {0};
        take_part(&input, FILE_SEPARATOR, &file);
        put_file(files[i], file);
    }
    struct problems problems = {0};
    struct content *content =
        content_load_reviewed("game", &game_vocabulary, design_review, &problems);
    insist_on_sound_problems(&problems, content != NULL);
    problems_free(&problems);
    if (!content) return false;
    struct catalog catalog = catalog_make(content);
    insist_on_json(buffer_span(&catalog.json));
    catalog_free(&catalog);
    if (content->game.start.class && content->game.start.zone) play(content);
    content_free(content);
    return true;
}

const struct target content_target = {"content", start, run, .byte_percent = 15};
