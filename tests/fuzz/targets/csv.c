/* The first line is a sheet's name, which says its kind, and the rest is the sheet. It is loaded as
 * a game. So is the JSON that it was turned into, and the two must agree. */
#include "base/encoding.h"
#include "base/text.h"
#include "content/catalog.h"
#include "content/sheets/sheet.h"
#include "game/world.h"
#include "tests/fuzz/target.h"

/* NULL if the sheet itself has a mistake. */
static char *as_json(const char *name, const char *text) {
    struct problems problems = {0};
    struct source source = sheet_parse(name, name, memory_copy_text(text), &problems);
    char *json = problems.errors ? NULL : json_dumps(source.root, JSON_COMPACT);
    insist(json || problems.errors, "the sheet became something that is not JSON");
    source_free(&source);
    problems_free(&problems);
    return json;
}

/* Empty if the game is refused. */
static struct catalog load(const char *name, const char *text) {
    struct problems problems = {0};
    struct content *content = content_load_text(name, text, &game_vocabulary, &problems);
    insist_on_sound_problems(&problems, content != NULL);
    const struct catalog catalog = content ? catalog_make(content) : (struct catalog){0};
    content_free(content);
    problems_free(&problems);
    return catalog;
}

static bool load_both_ways(const char *name, const char *text) {
    struct catalog from_sheet = load(name, text);
    const bool accepted = from_sheet.json.length > 0;
    if (accepted) {
        char *json = as_json(name, text);
        insist(json, "a sheet with a mistake was accepted");
        struct catalog from_json = load("game.json", json);
        insist(text_equal(buffer_text(&from_sheet.json), buffer_text(&from_json.json)),
               "the sheet gives %s, and %s gives %s", from_sheet.json.bytes, json,
               from_json.json.bytes);
        catalog_free(&from_json);
        free(json);
    }
    catalog_free(&from_sheet);
    return accepted;
}

static bool run(struct span input) {
    struct span stem = {"", 0};
    struct buffer text = {0};
    take_part(&input, '\n', &stem);
    struct buffer name = {0};
    /* No file is opened by this name, but a zone's map would be looked for under it. */
    buffer_add_text(&name, "game/");
    buffer_add(&name, stem.bytes, strnlen(stem.bytes, stem.length));
    buffer_add_text(&name, ".csv");
    buffer_add(&text, input.bytes, input.length);
    const bool accepted =
        encoding_normalize(&text, 0) && load_both_ways(buffer_text(&name), buffer_text(&text));
    buffer_free(&text);
    buffer_free(&name);
    return accepted;
}

const struct target csv_target = {"csv", .run = run, .byte_percent = 60};
