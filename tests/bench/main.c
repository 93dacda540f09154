/* questd-bench: the command line, and the order of the rounds. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "crowd.h"
#include "instructions.h"
#include "plot.h"

enum {
    DEFAULT_ROUNDS = 5,
    QUICK_ROUNDS = 3,
    SECONDS_MAX = 60,
    SHRINK_MAX = 1000,
    SET_UP_SECONDS_MAX = 300,
    SPELLS_MAX = 20, /* of `seconds`, in one measure */
    EXIT_WRONG_CALL = 2,
};

#define DEFAULT_SECONDS 1.5
#define QUICK_SECONDS 0.4

static const char usage[] =
    "Usage: questd-bench [OPTION]...\n"
    "Measures questd beside a bare websocket server, Colyseus, and one SQLite commit per change.\n"
    "Then measures the rules alone, in game time.\n"
    "\n"
    "  --quick         3 rounds of 0.4 s, and 1 of the slow measures, in place of 5 of 1.5 s\n"
    "  --only NAMES    take the measures that start with one of these, separated by commas\n"
    "  --list          name the measures that would be taken\n"
    "  --soak          add the soak, which takes 20 minutes\n"
    "  --json          print one JSON object in place of the table\n"
    "  --markdown      print the table for docs/performance.md\n"
    "  --plot FILE     also draw the main ratios, as SVG\n"
    "  --rounds N      how many rounds, up to 25\n"
    "  --seconds S     how long a side is timed in a round, up to 60; some take a multiple\n"
    "  --shrink N      divide the crowds, the database and the soak by N, to try things out\n"
    "  --dir DIR       where the databases and profiles go; it must be on a disk (build)\n"
    "  --questd FILE   the server (build/questd)\n"
    "  --game DIR      the benchmark's game (tests/bench/game)\n"
    "  --colyseus DIR  the Colyseus server, with its packages (tests/bench/colyseus)\n"
    "  --help          print this\n"
    "\n"
    "Exit status: 0 even if a target is missed, 1 if the run broke, 2 for a wrong call.\n";

struct call {
    struct rig rig;
    struct results results;
    void (*report)(const struct rig *rig, const struct results *results);
    const char *only, *plot;
    bool is_quick, soaks, lists;
};

__attribute__((noreturn)) static void refuse_call(const char *complaint, const char *given) {
    if (complaint) fprintf(stderr, "questd-bench: %s '%s'\n", complaint, given);
    fputs("Try --help.\n", stderr);
    exit(EXIT_WRONG_CALL);
}

static uint32_t read_whole(const char *option, const char *text, uint32_t most) {
    uint64_t whole = 0;
    if (!text_to_unsigned(text, &whole) || whole < 1 || whole > most)
        refuse_call(memory_format("%s takes a whole number from 1 to %u, not", option, most), text);
    return (uint32_t)whole;
}

static double read_seconds(const char *text) {
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= SECONDS_MAX))
        refuse_call("--seconds takes a number above 0 and up to 60, not", text);
    return seconds;
}

static void read_options(struct call *call, int count, char **arguments) {
    static const struct option options[] = {
        {"quick", no_argument, NULL, 'q'},
        {"only", required_argument, NULL, 'o'},
        {"list", no_argument, NULL, 'l'},
        {"soak", no_argument, NULL, 'k'},
        {"json", no_argument, NULL, 'j'},
        {"markdown", no_argument, NULL, 'm'},
        {"plot", required_argument, NULL, 'p'},
        {"rounds", required_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 's'},
        {"shrink", required_argument, NULL, 'n'},
        {"dir", required_argument, NULL, 'd'},
        {"questd", required_argument, NULL, 'x'},
        {"game", required_argument, NULL, 'g'},
        {"colyseus", required_argument, NULL, 'c'},
        {INSTRUCTIONS_TICKS_OPTION, no_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option = 0; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'q': call->is_quick = true; break;
        case 'o': call->only = optarg; break;
        case 'l': call->lists = true; break;
        case 'k': call->soaks = true; break;
        case 'j': call->report = report_json; break;
        case 'm': call->report = report_markdown; break;
        case 'p': call->plot = optarg; break;
        case 'r': call->results.rounds = read_whole("--rounds", optarg, ROUNDS_MAX); break;
        case 's': call->results.seconds = read_seconds(optarg); break;
        case 'n': call->rig.shrink = read_whole("--shrink", optarg, SHRINK_MAX); break;
        case 'd': call->rig.parent_folder = optarg; break;
        case 'x': call->rig.questd = optarg; break;
        case 'g': call->rig.game = optarg; break;
        case 'c': call->rig.colyseus = optarg; break;
        case 't': crowd_play_counted(); exit(0);
        case 'h': fputs(usage, stdout); exit(0);
        default: refuse_call(NULL, NULL);
        }
    }
    if (optind < count) refuse_call("unexpected argument", arguments[optind]);
}

static void want(struct call *call, size_t index) {
    const enum pace pace = measures[index].pace;
    const bool repeats = pace == PACE_USUAL || (pace == PACE_SLOW && !call->is_quick);
    /* Two figures from one run come together. */
    index -= !measures[index].take;
    do call->results.taken[index++] = repeats ? call->results.rounds : 1;
    while (index < MEASURE_COUNT && !measures[index].take);
}

static void want_named(struct call *call, const char *name) {
    bool any = false;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!*name || !text_starts_with(measures[i].key, name)) continue;
        want(call, i);
        any = true;
    }
    if (!any) refuse_call("--only takes the start of a name that --list shows, not", name);
}

static void plan(struct call *call) {
    struct results *results = &call->results;
    if (!results->rounds) results->rounds = call->is_quick ? QUICK_ROUNDS : DEFAULT_ROUNDS;
    if (results->seconds <= 0) results->seconds = call->is_quick ? QUICK_SECONDS : DEFAULT_SECONDS;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (measures[i].pace == PACE_SOAK ? call->soaks : !call->only) want(call, i);
    }
    char *names = call->only ? memory_copy_text(call->only) : NULL;
    for (char *rest = names; rest;) want_named(call, strsep(&rest, ","));
    free(names);
}

static void check_needs(const struct rig *rig, const struct results *results) {
    char *packages = files_join(rig->colyseus, "node_modules");
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!results->taken[i]) continue;
        if (measures[i].needs_disk && rig->is_in_memory)
            die("%s is on %s, where a commit costs nothing; give --dir a folder on a disk",
                rig->parent_folder, rig->filesystem);
        if (measures[i].needs_colyseus && access(packages, F_OK) != 0)
            die("%s needs %s, which ./dev bench installs", measures[i].key, packages);
    }
    free(packages);
}

static struct sample take(const struct rig *rig, const struct results *results, size_t index,
                          uint32_t round) {
    if (!measures[index].take) {
        const struct sample *first = &results->samples[index - 1][round];
        return (struct sample){first->second.questd, first->second.floor};
    }
    const double start = wall_seconds();
    rig_set_deadline(SET_UP_SECONDS_MAX + (unsigned)(SPELLS_MAX * results->seconds));
    const struct sample sample = measures[index].take(rig, results->seconds);
    fprintf(stderr, "round %u of %u: %s: %s %s, in %.0f s\n", round + 1, results->taken[index],
            measures[index].key, report_figure(sample.questd), measures[index].unit,
            wall_seconds() - start);
    return sample;
}

/* Each round takes every measure, so that a bad moment on the machine spoils one sample of each. */
static void run_rounds(const struct rig *rig, struct results *results) {
    for (uint32_t round = 0; round < results->rounds; round++) {
        for (size_t i = 0; i < MEASURE_COUNT; i++) {
            if (round < results->taken[i])
                results->samples[i][round] = take(rig, results, i, round);
        }
    }
}

int main(int count, char **arguments) {
    static struct call call = {.rig = {.questd = "build/questd",
                                       .game = "tests/bench/game",
                                       .colyseus = "tests/bench/colyseus",
                                       .parent_folder = "build",
                                       .shrink = 1},
                               .report = report_table};
    read_options(&call, count, arguments);
    plan(&call);
    if (call.lists) {
        for (size_t i = 0; i < MEASURE_COUNT; i++) {
            if (call.results.taken[i]) puts(measures[i].key);
        }
        return 0;
    }
    rig_open(&call.rig);
    check_needs(&call.rig, &call.results);
    run_rounds(&call.rig, &call.results);
    call.report(&call.rig, &call.results);
    if (call.plot) plot_save(&call.results, call.plot);
    return 0;
}
