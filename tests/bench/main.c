/* questd-bench: the command line, and the order of the rounds. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "report.h"

enum {
    DEFAULT_ROUNDS = 5,
    QUICK_ROUNDS = 3,
    SECONDS_MAX = 60,
    SET_UP_SECONDS_MAX = 60,
    EXIT_WRONG_CALL = 2,
};

#define DEFAULT_SECONDS 1.5
#define QUICK_SECONDS 0.4

static const char usage[] =
    "Usage: questd-bench [OPTION]...\n"
    "Measures questd beside a bare websocket server, and beside one SQLite commit per change.\n"
    "Then measures the rules alone, in game time.\n"
    "\n"
    "  --quick        3 rounds of 0.4 s a side, in place of 5 of 1.5 s\n"
    "  --json         print one JSON object in place of the table\n"
    "  --only NAME    take some: request, fanout, durable, bag, memory, projectiles, hooks,\n"
    "                 world or battles\n"
    "  --rounds N     how many rounds, up to 25\n"
    "  --seconds S    how long each side is timed in a round, up to 60\n"
    "  --dir DIR      where the databases go; it must be on a disk (build)\n"
    "  --questd FILE  the server (build/questd)\n"
    "  --game DIR     the benchmark's game (tests/bench/game)\n"
    "  --help         print this\n"
    "\n"
    "Exit status: 0 even if a target is missed, 1 if the run broke, 2 for a wrong call.\n";

struct call {
    struct rig rig;
    struct results results;
    const char *only;
    bool is_quick, wants_json;
};

__attribute__((noreturn)) static void refuse_call(const char *complaint, const char *given) {
    if (complaint) fprintf(stderr, "questd-bench: %s '%s'\n", complaint, given);
    fputs("Try --help.\n", stderr);
    exit(EXIT_WRONG_CALL);
}

static uint32_t read_rounds(const char *text) {
    uint64_t rounds = 0;
    if (!text_to_unsigned(text, &rounds) || rounds < 1 || rounds > ROUNDS_MAX)
        refuse_call("--rounds takes a whole number from 1 to 25, not", text);
    return (uint32_t)rounds;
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
        {"quick", no_argument, NULL, 'q'},         {"json", no_argument, NULL, 'j'},
        {"only", required_argument, NULL, 'o'},    {"rounds", required_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 's'}, {"dir", required_argument, NULL, 'd'},
        {"questd", required_argument, NULL, 'x'},  {"game", required_argument, NULL, 'g'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    for (int option = 0; (option = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'q': call->is_quick = true; break;
        case 'j': call->wants_json = true; break;
        case 'o': call->only = optarg; break;
        case 'r': call->results.rounds = read_rounds(optarg); break;
        case 's': call->results.seconds = read_seconds(optarg); break;
        case 'd': call->rig.parent_folder = optarg; break;
        case 'x': call->rig.questd = optarg; break;
        case 'g': call->rig.game = optarg; break;
        case 'h': fputs(usage, stdout); exit(0);
        default: refuse_call(NULL, NULL);
        }
    }
    if (optind < count) refuse_call("unexpected argument", arguments[optind]);
}

static void plan(struct call *call) {
    struct results *results = &call->results;
    if (!results->rounds) results->rounds = call->is_quick ? QUICK_ROUNDS : DEFAULT_ROUNDS;
    if (results->seconds <= 0) results->seconds = call->is_quick ? QUICK_SECONDS : DEFAULT_SECONDS;
    bool any = false;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        results->is_wanted[i] = text_starts_with(measures[i].key, call->only);
        any |= results->is_wanted[i];
    }
    if (!any)
        refuse_call("--only takes request, fanout, durable, bag, memory, projectiles, hooks, world "
                    "or battles, not",
                    call->only);
}

static void check_disk(const struct rig *rig, const struct results *results) {
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (results->is_wanted[i] && measures[i].needs_disk && rig->is_in_memory)
            die("%s is on %s, where a commit costs nothing; give --dir a folder on a disk",
                rig->parent_folder, rig->filesystem);
    }
}

/* Each round takes every measure, so that a bad moment on the machine spoils one sample of each. */
static void run_rounds(const struct rig *rig, struct results *results) {
    for (uint32_t round = 0; round < results->rounds; round++) {
        fprintf(stderr, "round %u of %u\n", round + 1, results->rounds);
        for (size_t i = 0; i < MEASURE_COUNT; i++) {
            if (!results->is_wanted[i]) continue;
            rig_set_deadline(SET_UP_SECONDS_MAX + (unsigned)(2 * results->seconds));
            results->samples[i][round] = measures[i].take(rig, results->seconds);
        }
    }
}

int main(int count, char **arguments) {
    static struct call call = {
        .rig = {.questd = "build/questd", .game = "tests/bench/game", .parent_folder = "build"},
        .only = ""};
    read_options(&call, count, arguments);
    plan(&call);
    rig_open(&call.rig);
    check_disk(&call.rig, &call.results);
    run_rounds(&call.rig, &call.results);
    if (call.wants_json) report_json(&call.rig, &call.results);
    else report_table(&call.rig, &call.results);
    return 0;
}
