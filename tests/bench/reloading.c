#include "reloading.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "base/files.h"
#include "base/memory.h"
#include "players.h"

enum { PLAYERS = 1000, GROUP = 50, RELOADS = 3, TICK_MS = 50 };

/* It changes a public stat and a private one of every player. */
static void write_tuning(const char *path, int version) {
    FILE *file = fopen(path, "w");
    if (!file) die("cannot write %s", path);
    fprintf(file, "{\"game\": {\"modifiers\": [{\"stat\": \"vigor\", \"flat\": %d}]}}\n", version);
    fclose(file);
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
    char *folder = rig_copy_game(rig);
    char *tuning = files_join(folder, "tuning.json");
    write_tuning(tuning, 0);
    struct rig own = *rig;
    own.game = folder;
    struct load load;
    load_open(&load, rig_start_questd(&own), PLAYERS);
    players_enter(&load, GROUP);
    players_expect_in_view(&load, GROUP - 1);

    double total = 0;
    for (int version = 1; version <= RELOADS; version++) {
        write_tuning(tuning, version);
        total += longest_wait(&load);
    }
    load_close(&load);
    free(tuning);
    free(folder);
    return (struct sample){.questd = total / RELOADS * 1000, .floor = TICK_MS};
}
