#include "loading.h"

#include <jansson.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "game/world.h"

enum { GROUP_DEFINITIONS = 10, FILE_GROUPS = 100, USUAL_FILES = 50, LARGER = 10, REPEATS = 3 };

static const char rules[] =
    "{'stats': {'might': {'base': 10}, 'armor': {}, 'max_health': {'base': '100 + 10 * level'}},\n"
    " 'pools': {'hp': {'max': 'max_health', 'vital': true}, 'mana': {'max': 100}},\n"
    " 'damage_types': {'blood': {}}, 'currencies': {'coin': {}}, 'slots': {'hand': {}, 'head': "
    "{}},\n"
    " 'zones': {'field': {'size': [100, 100]}}, 'actors': {'hero': {'playable': true}}}\n";

/* One group of definitions that refer to each other. @ stands for the group's number. */
static const struct {
    const char *kind, *entries;
} group[] = {
    {"items",
     "'sword@': {'name': 'Sword @', 'slot': 'hand', 'value': @, 'requires': 'level >= 3', "
     "'modifiers': [{'stat': 'might', 'flat': @}, {'stat': 'max_health', 'increased': 0.1}]},\n"
     "'helm@': {'name': 'Helm @', 'slot': 'head', 'modifiers': [{'stat': 'armor', 'flat': 7}], "
     "'meta': {'icon': 'helm@'}},\n"
     "'crown@': {'extends': 'helm@', 'name': 'Crown @', 'value': 900},\n"
     "'potion@': {'name': 'Potion @', 'stack': 20, 'on_use': [{'do': 'heal', 'amount': @}]}"},
    {"effects", "'burn@': {'duration': 6, 'period': 1, 'tags': ['burning'], 'on_tick': [{'do': "
                "'damage', 'type': 'blood', 'amount': '@ * stacks'}]}"},
    {"abilities",
     "'bolt@': {'name': 'Bolt @', 'target': 'enemy', 'range': 10, 'cooldown': 4, 'cost': {'mana': "
     "20}, 'actions': [{'do': 'damage', 'type': 'blood', 'amount': '@ + might * 1.5'}, {'do': "
     "'apply', 'effect': 'burn@'}]}"},
    {"loot", "'hoard@': {'entries': [{'item': 'sword@', 'weight': 3}, {'item': 'potion@', "
             "'count': '1d3'}, {'currency': 'coin', 'count': @}]}"},
    {"actors", "'imp@': {'name': 'Imp @', 'level': 5, 'stats': {'max_health': @, 'might': 12}, "
               "'abilities': ['bolt@'], 'loot': 'hoard@', 'xp': 40}"},
    {"quests", "'hunt@': {'name': 'Hunt @', 'objectives': {'imps': {'kill': 'imp@', 'count': 5}}, "
               "'rewards': [{'do': 'xp', 'amount': @}, {'do': 'give', 'item': 'helm@'}]}"},
    {"recipes", "'gild@': {'takes': {'helm@': 1}, 'costs': {'coin': @}, 'gives': {'crown@': 1}}"},
};

static void write_filled(FILE *file, const char *text, uint32_t number) {
    for (; *text; text++) {
        if (*text == '@') fprintf(file, "%u", number);
        else putc_unlocked(*text == '\'' ? '"' : *text, file);
    }
}

static void write_groups(FILE *file, uint32_t first) {
    for (size_t i = 0; i < COUNT_OF(group); i++) {
        fprintf(file, "%s\"%s\": {\n", i ? ",\n" : "{", group[i].kind);
        for (uint32_t n = 0; n < FILE_GROUPS; n++) {
            write_filled(file, group[i].entries, first + n);
            fputs(n + 1 < FILE_GROUPS ? ",\n" : "}", file);
        }
    }
    fputs("}\n", file);
}

struct game {
    char *folder;
    struct paths files;
};

static void write_file(const char *path, uint32_t number) {
    FILE *file = fopen(path, "we");
    if (!file) die("cannot write %s", path);
    if (number) write_groups(file, number * FILE_GROUPS);
    else write_filled(file, rules, 0);
    if (fclose(file) != 0) die("cannot write %s", path);
}

void loading_add_content(const char *folder, uint32_t thousands) {
    for (uint32_t i = 1; i <= thousands; i++) {
        char *path = memory_format("%s/%u.json", folder, i);
        write_file(path, i);
        free(path);
    }
}

static struct game make_game(const struct rig *rig, uint32_t files) {
    struct game game = {files_join(rig->folder, "loading-XXXXXX")};
    if (!mkdtemp(game.folder)) die("cannot make %s", game.folder);
    for (uint32_t i = 0; i <= files; i++) {
        array_push(&game.files, memory_format("%s/%u.json", game.folder, i));
        write_file(game.files.at[i], i);
    }
    return game;
}

static void remove_game(struct game *game) {
    EACH_POINTER (file, &game->files) unlink(file);
    rmdir(game->folder);
    paths_free(&game->files);
    free(game->folder);
}

static bool parse(const struct game *game) {
    bool ok = true;
    EACH_POINTER (file, &game->files) {
        struct buffer text = {0};
        struct error error;
        ok &= files_read_text(file, SIZE_MAX, &text, &error) &&
              json_loadb(text.bytes, text.length, 0, NULL);
        buffer_free(&text);
    }
    return ok;
}

static bool load(const struct game *game) {
    struct problems problems = {0};
    const struct content *content = content_load(game->folder, &game_vocabulary, &problems);
    uint32_t count = 0;
    for (enum kind kind = 0; content && kind < KIND_COUNT; kind++)
        count += content->kinds[kind].count;
    problems_print(&problems, stderr);
    return count >= (game->files.count - 1) * FILE_GROUPS * GROUP_DEFINITIONS;
}

static bool idle(const struct game *game) {
    (void)game;
    return true;
}

struct cost {
    double ms, peak_mb;
};

static struct cost run_apart(bool (*job)(const struct game *game), const struct game *game) {
    const pid_t child = fork();
    if (child == 0) _exit(job(game) ? 0 : 1);
    int status = 0;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0 || status != 0)
        die("the generated game in %s did not load", game->folder);
    return (struct cost){(double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
                             (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3,
                         (double)used.ru_maxrss * 1024 / 1e6};
}

struct sample loading_beside_parsing(const struct rig *rig, double seconds) {
    (void)seconds;
    struct game game = make_game(rig, USUAL_FILES);
    struct sample sample = {0};
    for (int i = 0; i < REPEATS; i++) {
        sample.questd += run_apart(load, &game).ms / REPEATS;
        sample.floor += run_apart(parse, &game).ms / REPEATS;
    }
    remove_game(&game);
    return sample;
}

/* What a child starts with is this process's, and is not counted. */
static struct cost cost_of_loading(const struct rig *rig, uint32_t files) {
    struct game game = make_game(rig, files);
    struct cost cost = run_apart(load, &game);
    cost.peak_mb -= run_apart(idle, &game).peak_mb;
    remove_game(&game);
    return cost;
}

struct sample loading_larger(const struct rig *rig, double seconds) {
    (void)seconds;
    const struct cost before = cost_of_loading(rig, USUAL_FILES);
    const struct cost larger = cost_of_loading(rig, LARGER * USUAL_FILES);
    const struct cost after = cost_of_loading(rig, USUAL_FILES);
    return (struct sample){larger.ms, (before.ms + after.ms) / 2,
                           .second = {larger.peak_mb, after.peak_mb}};
}
