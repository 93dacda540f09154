/* questd sim: its options, and the bouts that they ask for. */
#include <inttypes.h>
#include <sched.h>

#include "base/text.h"
#include "tools/sim/batch.h"
#include "tools/sim/results.h"

enum { BOUTS_MAX = 2000, SECONDS_MAX = 3600, DISTANCE_MAX = 100 };

enum sim_option {
    SIM_ABILITIES = BUILD_OPTION_COUNT,
    SIM_AGAINST,
    SIM_ELITE,
    SIM_DISTANCE,
    SIM_SECONDS,
    SIM_FIGHTS,
    SIM_THREADS,
    SIM_SWEEP,
    SIM_BEFORE,
    SIM_CSV,
    SIM_HTML,
};

static const struct option_spec sim_options[] = {
    BUILD_OPTIONS,
    {"--abilities", "ID,...",
     "what it casts, first choice first; 'ID when FORMULA' adds a condition"},
    {"--against", "ID,...", "each foe in turn; wolf:5 sets a level, and wolf*2+bear is one group"},
    {"--elite", "ID", "make each foe an elite of this kind"},
    {"--distance", "N", "how far apart they start (1)"},
    {"--seconds", "N", "when a fight is called off (300)"},
    {"--fights", "N", "for each result (1000)"},
    {"--threads", "N", "it changes only the speed (default: one for each core)"},
    {"--sweep", "NAME=FROM..TO",
     "vary level, foe.level, levels (both), or a bonus to STAT or foe.STAT"},
    {"--before", "GAME", "compare with this earlier version of the game"},
    {"--csv", "FILE", "also write the tables as CSV"},
    {"--html", "FILE", "also write a page with plots"},
    {0}};

struct sim {
    const struct invocation *invocation;
    struct content *games[2]; /* the earlier first, if there is one */
    struct ring rings[2];
    uint32_t versions;
    uint64_t seconds;
    double distance;
    struct batch batch;
    struct sweep sweep;
    struct builds builds;
    ARRAY(const char *) groups; /* of foes, as written */
    struct results results;
    struct error error;
};

/* ID[:LEVEL][*COUNT], in either order. */
static bool add_foes(struct sim *sim, struct bout *bout, char *text) {
    struct error *error = &sim->error;
    const char *elite = sim->invocation->own[SIM_ELITE];
    uint64_t level = 0;
    uint64_t count = 1;
    for (char *mark = text + strlen(text); mark > text; mark--) {
        if (*mark != ':' && *mark != '*') continue;
        uint64_t *number = *mark == ':' ? &level : &count;
        if (!text_to_unsigned(mark + 1, number) || !*number || *number > LEVEL_MAX)
            return refuse(error, ERROR_BAD_REQUEST,
                          "--against takes ID, ID:LEVEL or ID*COUNT, not '%.80s'", text);
        *mark = '\0';
    }
    struct spawn_def foe = {.actor = ring_find(&bout->ring->content, KIND_ACTOR, text, error),
                            .level = (int64_t)level,
                            .elite_chance = 1};
    if (foe.actor && elite) foe.elite = ring_find(&bout->ring->content, KIND_ELITE, elite, error);
    if (!foe.actor || (elite && !foe.elite)) return false;
    if (bout->foe_count + count > FOES_MAX)
        return refuse(error, ERROR_LIMIT_REACHED, "a group has at most %d foes", FOES_MAX);
    while (count--) bout->foes[bout->foe_count++] = foe;
    return true;
}

static bool add_group(struct sim *sim, struct bout *bout, const char *group) {
    char *copy = memory_copy_text(group);
    bool ok = true;
    for (char *rest = copy; ok && rest;) ok = add_foes(sim, bout, list_take(&rest, '+'));
    free(copy);
    return ok;
}

static bool apply_sweep(struct sim *sim, struct bout *bout, double value) {
    const char *name = sim->sweep.name;
    const bool is_own = text_equal(name, "level") || text_equal(name, "levels");
    const bool is_foes = text_equal(name, "foe.level") || text_equal(name, "levels");
    int64_t level = 0;
    if ((is_own || is_foes) && !sweep_level(value, &level, &sim->error)) return false;
    if (is_own) bout->level = level;
    for (uint32_t i = 0; is_foes && i < bout->foe_count; i++) bout->foes[i].level = level;
    bout->amount = value;
    if (level || !*name) return true;
    if (text_starts_with(name, "foe.")) bout->foe_stat = name + strlen("foe.");
    else bout->stat = name;
    return true;
}

/* Bouts are numbered by build, then group, then swept value, then version. */
static bool run_bout(struct sim *sim, uint32_t number, struct batch *batch, struct result *result) {
    const uint32_t version = number % sim->versions;
    const uint32_t point = number / sim->versions % sim->sweep.count;
    const uint32_t pairing = number / sim->versions / sim->sweep.count;
    struct bout bout = {&sim->rings[version], &sim->builds.list.at[pairing / sim->groups.count],
                        .distance = sim->distance, .limit_ms = (int64_t)sim->seconds * 1000};
    *result = (struct result){.against = sim->groups.at[pairing % sim->groups.count],
                              .swept = sim->sweep.values[point]};
    if (sim->versions > 1) result->version = version ? "after" : "before";
    if (!add_group(sim, &bout, result->against) || !apply_sweep(sim, &bout, result->swept) ||
        !batch_run(batch, &bout, &result->tally, &sim->error)) {
        if (sim->versions > 1 && !version)
            error_set(&sim->error, sim->error.code, NULL, "in %s: %s",
                      sim->invocation->own[SIM_BEFORE], sim->error.message);
        return false;
    }
    result->build = bout.build->name ? bout.build->name : result->tally.class->is.id;
    return true;
}

/* One fight of each comes first, so that a mistake in the last is not found after a long wait. */
static bool run_bouts(struct sim *sim) {
    const uint64_t count =
        (uint64_t)sim->builds.list.count * sim->groups.count * sim->sweep.count * sim->versions;
    if (count > BOUTS_MAX)
        return refuse(&sim->error, ERROR_LIMIT_REACHED,
                      "that asks for %" PRIu64 " results, and the most is %d", count, BOUTS_MAX);
    bool ok = true;
    struct batch check = {sim->batch.seed, 1, 1, progress_begin("builds checked", count)};
    for (uint32_t i = 0; ok && i < count; i++) {
        struct result result;
        ok = run_bout(sim, i, &check, &result);
        tally_free(&result.tally);
    }
    progress_end(&check.progress);
    sim->batch.progress = progress_begin("fights", count * sim->batch.fights);
    for (uint32_t i = 0; ok && i < count; i++) {
        array_push(&sim->results.list, (struct result){0});
        ok = run_bout(sim, i, &sim->batch, &sim->results.list.at[i]);
    }
    progress_end(&sim->batch.progress);
    return ok;
}

static int deliver(struct sim *sim) {
    const struct invocation *invocation = sim->invocation;
    const char *game = sim->games[sim->versions - 1]->game.name;
    struct report report = {0};
    sim->results.sweep = &sim->sweep;
    sim->results.has_builds = sim->builds.list.count > 1;
    sim->results.has_foes = sim->groups.count > 1;
    if (game) buffer_format(&report.title, "%s: ", game);
    const uint32_t stride = sim->results.list.count / sim->builds.list.count;
    for (uint32_t i = 0; i < sim->results.list.count; i += stride)
        buffer_format(&report.title, "%s%s", i ? ", " : "", sim->results.list.at[i].build);
    for (uint32_t i = 0; i < sim->groups.count; i++)
        buffer_format(&report.title, "%s%s", i ? ", " : " against ", sim->groups.at[i]);
    buffer_format(&report.summary,
                  "%" PRIu64 " fights each, seed %" PRIu64
                  ". Ranges are 95%% confidence intervals.",
                  sim->batch.fights, sim->batch.seed);
    write_integer(&report.members, "fights", (int64_t)sim->batch.fights);
    write_integer(&report.members, "seed", (int64_t)sim->batch.seed);
    if (*sim->sweep.name) write_text(&report.members, "sweep", sim->sweep.name);
    results_tabulate(&sim->results, &report);
    if (invocation->own[SIM_HTML]) results_plot(&sim->results, &report.plots);
    const int status =
        report_deliver(invocation, &report, invocation->own[SIM_CSV], invocation->own[SIM_HTML]);
    report_free(&report);
    return status;
}

static uint64_t count_cores(void) {
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < THREADS_MAX ? (uint64_t)count : THREADS_MAX;
}

static bool read_options(struct sim *sim) {
    const struct invocation *invocation = sim->invocation;
    const char *distance = invocation->own[SIM_DISTANCE];
    if (!invocation->own[SIM_AGAINST]) {
        cli_wrong_call(invocation, "sim needs --against, with the id of a monster");
        return false;
    }
    if (distance && !(text_to_number(distance, &sim->distance) && sim->distance >= 0 &&
                      sim->distance <= DISTANCE_MAX)) {
        cli_wrong_call(invocation, "--distance takes a number from 0 to %d, not '%s'", DISTANCE_MAX,
                       distance);
        return false;
    }
    uint64_t level = 0;
    return cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &sim->batch.seed) &&
           cli_own_whole_option(invocation, BUILD_LEVEL, 1, LEVEL_MAX, &level) &&
           cli_own_whole_option(invocation, SIM_FIGHTS, 1, FIGHTS_MAX, &sim->batch.fights) &&
           cli_own_whole_option(invocation, SIM_THREADS, 1, THREADS_MAX, &sim->batch.threads) &&
           cli_own_whole_option(invocation, SIM_SECONDS, 1, SECONDS_MAX, &sim->seconds) &&
           sweep_read(invocation, invocation->own[SIM_SWEEP], &sim->sweep);
}

static bool load_version(struct sim *sim, const char *folder) {
    struct invocation of_folder = *sim->invocation;
    of_folder.operands.at = &folder;
    struct content *game = cli_load_game(&of_folder);
    if (!game) return false;
    sim->games[sim->versions] = game;
    ring_open(&sim->rings[sim->versions++], game);
    return true;
}

static int simulate(struct sim *sim) {
    const struct invocation *invocation = sim->invocation;
    if (!read_options(sim)) return EXIT_WRONG_CALL;
    if ((invocation->own[SIM_BEFORE] && !load_version(sim, invocation->own[SIM_BEFORE])) ||
        !load_version(sim, invocation->operands.at[0]))
        return EXIT_AT_FAULT;
    for (char *rest = arena_copy_text(&sim->builds.texts, invocation->own[SIM_AGAINST]); rest;)
        array_push(&sim->groups, list_take(&rest, ','));
    if (!builds_read(&sim->builds, invocation, invocation->own[SIM_ABILITIES], &sim->error) ||
        !run_bouts(sim))
        return cli_fail(invocation, &sim->error);
    return deliver(sim);
}

static int run_sim(const struct invocation *invocation) {
    struct sim sim = {invocation, .seconds = 300, .distance = 1,
                      .batch = {.seed = 1, .fights = 1000, .threads = count_cores()}};
    const int status = simulate(&sim);
    EACH (result, &sim.results.list) tally_free(&result->tally);
    array_free(&sim.results.list);
    array_free(&sim.groups);
    builds_free(&sim.builds);
    for (uint32_t i = 0; i < sim.versions; i++) {
        ring_close(&sim.rings[i]);
        content_free(sim.games[i]);
    }
    return status;
}

const struct subcommand sim_subcommand = {
    .name = "sim",
    .operands = "GAME",
    .summary = "fight builds against monsters, many times over",
    .details =
        "Fights on open ground by the game's own rules, and reports win rate, time to kill and "
        "damage by\nability. The seed is 1 unless it is given.\n\n"
        "  questd sim GAME --class mage --against wolf\n"
        "  questd sim GAME --class mage,warrior --against wolf --sweep levels=1..10 --html "
        "wolf.html\n\n"
        "A build's file has lines like these:\n\n"
        "  class mage\n  level 5\n  gear ash_staff rarity=magic\n  points intellect=100%\n"
        "  ability mend when hp < 40\n  ability firebolt\n  given apply effect=haste",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON | 1U << OPTION_SEED,
    .own_options = sim_options,
    .run = run_sim,
};
