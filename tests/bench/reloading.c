#include "reloading.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "players.h"

enum { PLAYERS = 1000, GROUP = 50, SPACING = 100, RELOADS = 3, TICK_MS = 50, REQUEST_BYTES = 128 };

/* It changes a public stat and a private one of every player. */
static void write_tuning(const char *path, int version) {
    FILE *file = fopen(path, "w");
    if (!file) die("cannot write %s", path);
    fprintf(file, "{\"game\": {\"modifiers\": [{\"stat\": \"vigor\", \"flat\": %d}]}}\n", version);
    fclose(file);
}

static void form_groups(struct load *load) {
    for (uint32_t i = 0; i < load->count; i++) {
        char members[REQUEST_BYTES];
        snprintf(members, sizeof members, "\"op\":\"cast\",\"ability\":\"blink\",\"pos\":[%u,0]",
                 SPACING * (1 + i / GROUP));
        load_ask(load, &load->bots[i], members);
    }
    load_settle(load, NULL, NULL);
    for (uint32_t i = 0; i < load->count; i++) load_ask(load, &load->bots[i], "\"op\":\"ping\"");
    load_settle(load, NULL, NULL);
    players_expect_in_view(load, GROUP - 1);
}

static void count_told(struct load *load, struct bot *bot, struct frame frame) {
    (void)bot;
    if (!span_after(frame.text, "\"reloaded\"").bytes) return;
    frame_expect(frame, "\"vigor\":");
    ++*(uint32_t *)load->context;
}

/* One player keeps asking, until all have been told. Returns its longest wait, in seconds. */
static double longest_wait(struct load *load) {
    double longest = 0;
    kill(load->server.pid, SIGHUP);
    for (uint32_t told = 0; told < load->count;) {
        const double asked = wall_seconds();
        load_ask(load, load->bots, "\"op\":\"ping\"");
        load_settle(load, count_told, &told);
        longest = fmax(longest, wall_seconds() - asked);
    }
    return longest;
}

struct sample reloading_hold(const struct rig *rig, double seconds) {
    (void)seconds;
    char *folder = files_join(rig->parent_folder, "questd-bench-game-XXXXXX");
    char *game = realpath(rig->game, NULL);
    if (!game || !mkdtemp(folder)) die("cannot make a copy of the game in %s", rig->parent_folder);
    char *paths[] = {files_join(game, "game.json"), files_join(folder, "game.json"),
                     files_join(folder, "tuning.json")};
    if (symlink(paths[0], paths[1]) != 0) die("cannot link to %s", paths[0]);
    write_tuning(paths[2], 0);
    struct rig own = *rig;
    own.game = folder;
    struct load load;
    load_open(&load, rig_start_questd(&own), PLAYERS);
    players_enter(&load, PLACED_APART);
    form_groups(&load);

    double total = 0;
    for (int version = 1; version <= RELOADS; version++) {
        write_tuning(paths[2], version);
        total += longest_wait(&load);
    }
    load_close(&load);
    unlink(paths[1]);
    unlink(paths[2]);
    rmdir(folder);
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) free(paths[i]);
    free(folder);
    free(game);
    return (struct sample){.questd = total / RELOADS * 1000, .floor = TICK_MS};
}
