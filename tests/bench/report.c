#include "report.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/text.h"

enum { CELL_BYTES = 64, CELLS = 16, LINE_BYTES = 256, JSON_DIGITS = 6 };

static const char *const bound_names[] = {[BOUND_AT_MOST] = "at most",
                                          [BOUND_AT_LEAST] = "at least",
                                          [BOUND_UNDER] = "under",
                                          [BOUND_NONE] = "none"};

static int compare_numbers(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double sort_for_median(double *values, uint32_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool meets_target(const struct measure *measure, double score) {
    switch (measure->bound) {
    case BOUND_AT_MOST: return score <= measure->target;
    case BOUND_AT_LEAST: return score >= measure->target;
    case BOUND_NONE: return true;
    default: return score < measure->target;
    }
}

static double score_of(const struct measure *measure, const struct sample *sample) {
    switch (measure->score) {
    case SCORE_RATIO: return sample->questd / sample->floor;
    case SCORE_EXCESS: return sample->questd - sample->floor;
    default: return sample->questd;
    }
}

/* Scores are taken within a round, where both sides ran under the same conditions. */
struct summary report_summarize(const struct results *results, size_t index) {
    const struct sample *samples = results->samples[index];
    const uint32_t rounds = results->taken[index];
    double questd[ROUNDS_MAX] = {0};
    double floor[ROUNDS_MAX] = {0};
    double scores[ROUNDS_MAX] = {0};
    for (uint32_t i = 0; i < rounds; i++) {
        questd[i] = samples[i].questd;
        floor[i] = samples[i].floor;
        scores[i] = score_of(&measures[index], &samples[i]);
    }
    const double score = sort_for_median(scores, rounds);
    return (struct summary){.questd = sort_for_median(questd, rounds),
                            .floor = sort_for_median(floor, rounds),
                            .score = score,
                            .lowest = scores[0],
                            .highest = scores[rounds - 1],
                            .is_met = meets_target(&measures[index], score)};
}

static char *next_cell(void) {
    static char cells[CELLS][CELL_BYTES];
    static unsigned used;
    return cells[used++ % CELLS];
}

const char *report_figure(double figure) {
    char *cell = next_cell();
    snprintf(cell, CELL_BYTES, "%.*f", (fabs(figure) < 100) + (fabs(figure) < 10), figure);
    return cell;
}

const char *report_target(const struct measure *measure) {
    char *cell = next_cell();
    snprintf(cell, CELL_BYTES, "%s %s%.10g", bound_names[measure->bound],
             measure->score == SCORE_EXCESS ? "+" : "", measure->target);
    return measure->bound == BOUND_NONE ? "" : cell;
}

/* A cell with nothing to say is "". */
struct row {
    const char *questd, *floor, *score, *spread, *target, *verdict;
};

static struct row row_of(const struct results *results, size_t index) {
    const struct measure *measure = &measures[index];
    const struct summary summary = report_summarize(results, index);
    const bool is_own = measure->score == SCORE_OWN;
    char *score = next_cell();
    char *spread = next_cell();
    snprintf(score, CELL_BYTES, "%s%s",
             measure->score == SCORE_EXCESS && summary.score >= 0 ? "+" : "",
             report_figure(summary.score));
    snprintf(spread, CELL_BYTES, "%s to %s", report_figure(summary.lowest),
             report_figure(summary.highest));
    const char *verdict = summary.is_met ? "met" : "MISSED";
    return (struct row){report_figure(summary.questd), is_own ? "" : report_figure(summary.floor),
                        is_own ? "" : score,           results->taken[index] > 1 ? spread : "",
                        report_target(measure),        measure->bound == BOUND_NONE ? "" : verdict};
}

static const char *processor_name(void) {
    static char line[LINE_BYTES];
    FILE *file = fopen("/proc/cpuinfo", "re");
    bool is_found = false;
    while (file && !is_found && fgets(line, sizeof line, file))
        is_found = text_starts_with(line, "model name") && strchr(line, ':');
    if (file) fclose(file);
    return is_found ? text_trim(strchr(line, ':') + 1) : "an unknown processor";
}

static void print_conditions(const struct rig *rig, const struct results *results) {
    struct utsname system = {0};
    uname(&system);
    printf("\nMedians of up to %u round%s of %g s, on %s of %s, with Linux %.*s and %s.\n",
           results->rounds, results->rounds == 1 ? "" : "s", results->seconds,
           rig->server_core == rig->load_core ? "one core" : "two cores", processor_name(),
           (int)strspn(system.release, "0123456789."), system.release, rig->filesystem);
    if (rig->shrink > 1) printf("The large sizes were divided by %u.\n", rig->shrink);
    const char *gap = "\n";
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        const char *note = results->samples[i][0].note;
        if (!results->taken[i] || !*note) continue;
        printf("%s- `%s`: %s.\n", gap, measures[i].key, note);
        gap = "";
    }
}

static void print_row(const char *key, const char *unit, struct row row) {
    printf("%-25s  %-12s %8s %7s %6s  %-16s  %-16s  %s\n", key, unit, row.questd, row.floor,
           row.score, row.spread, row.target, row.verdict);
}

void report_table(const struct rig *rig, const struct results *results) {
    print_row("measure", "unit",
              (struct row){"questd", "beside", "ratio", "spread", "target", "verdict"});
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (results->taken[i]) print_row(measures[i].key, measures[i].unit, row_of(results, i));
    }
    print_conditions(rig, results);
}

void report_markdown(const struct rig *rig, const struct results *results) {
    puts("| measure | unit | questd | beside | ratio | spread | target |\n"
         "| --- | --- | --- | --- | --- | --- | --- |");
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!results->taken[i]) continue;
        const struct row row = row_of(results, i);
        printf("| `%s` | %s | %s | %s | %s | %s | %s%s |\n", measures[i].key, measures[i].unit,
               row.questd, row.floor, row.score, row.spread, row.target,
               report_summarize(results, i).is_met ? "" : ": **missed**");
    }
    print_conditions(rig, results);
}

static json_t *measure_to_json(const struct results *results, size_t index) {
    const struct measure *measure = &measures[index];
    const struct summary summary = report_summarize(results, index);
    const char *note = results->samples[index][0].note;
    json_t *object = json_pack("{ss sf s[ff] ss sf sb si}", "unit", measure->unit, "questd",
                               summary.questd, "spread", summary.lowest, summary.highest, "bound",
                               bound_names[measure->bound], "target", measure->target, "met",
                               summary.is_met, "rounds", (int)results->taken[index]);
    if (measure->score != SCORE_OWN) json_object_set_new(object, "floor", json_real(summary.floor));
    if (*note) json_object_set_new(object, "note", json_string(note));
    return object;
}

void report_json(const struct rig *rig, const struct results *results) {
    json_t *ratios = json_object();
    json_t *details = json_object();
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!results->taken[i]) continue;
        if (measures[i].score == SCORE_RATIO)
            json_object_set_new(ratios, measures[i].key,
                                json_real(report_summarize(results, i).score));
        json_object_set_new(details, measures[i].key, measure_to_json(results, i));
    }
    json_t *all =
        json_pack("{so so si sf si ss ss si si}", "ratios", ratios, "measures", details, "rounds",
                  (int)results->rounds, "seconds", results->seconds, "shrink", (int)rig->shrink,
                  "processor", processor_name(), "filesystem", rig->filesystem, "server_core",
                  rig->server_core, "load_core", rig->load_core);
    json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(all);
}
