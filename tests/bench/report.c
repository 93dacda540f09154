#include "report.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELL_BYTES = 48, JSON_DIGITS = 6 };

static const char *const bound_names[] = {[BOUND_AT_MOST] = "at most",
                                          [BOUND_AT_LEAST] = "at least",
                                          [BOUND_UNDER] = "under",
                                          [BOUND_NONE] = "none"};

struct summary {
    double questd, floor;
    double score, lowest, highest; /* of what the target is for */
    size_t frame_bytes;
    bool is_met;
};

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

/* Ratios are taken within a round, where both sides ran under the same conditions. */
static struct summary summarize(const struct results *results, size_t index) {
    const struct sample *samples = results->samples[index];
    const uint32_t rounds = results->rounds;
    double questd[ROUNDS_MAX] = {0};
    double floor[ROUNDS_MAX] = {0};
    double scores[ROUNDS_MAX] = {0};
    for (uint32_t i = 0; i < rounds; i++) {
        questd[i] = samples[i].questd;
        floor[i] = samples[i].floor;
        scores[i] = measures[index].has_floor ? questd[i] / floor[i] : questd[i];
    }
    const double score = sort_for_median(scores, rounds);
    return (struct summary){.questd = sort_for_median(questd, rounds),
                            .floor = sort_for_median(floor, rounds),
                            .score = score,
                            .lowest = scores[0],
                            .highest = scores[rounds - 1],
                            .frame_bytes = samples[0].frame_bytes,
                            .is_met = meets_target(&measures[index], score)};
}

static void print_row(const char *key, const char *unit, const char *questd, const char *floor,
                      const char *ratio, const char *spread, const char *target,
                      const char *verdict) {
    printf("%-24s  %-12s %7s %7s %6s  %-11s  %-12s  %s\n", key, unit, questd, floor, ratio, spread,
           target, verdict);
}

static const char *format_figure(char *cell, double figure) {
    snprintf(cell, CELL_BYTES, "%.*f", figure < 1000 ? 2 : 0, figure);
    return cell;
}

static void print_measure(const struct measure *measure, struct summary summary) {
    char questd[CELL_BYTES];
    char floor[CELL_BYTES];
    char ratio[CELL_BYTES];
    char spread[CELL_BYTES];
    char target[CELL_BYTES];
    const bool has_target = measure->bound != BOUND_NONE;
    const char *verdict = summary.is_met ? "met" : "MISSED";
    const int decimals = summary.highest < 1000 ? 2 : 0;
    snprintf(spread, sizeof spread, "%.*f-%.*f", decimals, summary.lowest, decimals,
             summary.highest);
    snprintf(target, sizeof target, "%s %g", bound_names[measure->bound], measure->target);
    print_row(measure->key, measure->unit, format_figure(questd, summary.questd),
              measure->has_floor ? format_figure(floor, summary.floor) : "-",
              measure->has_floor ? format_figure(ratio, summary.score) : "-", spread,
              has_target ? target : "-", has_target ? verdict : "-");
}

void report_table(const struct rig *rig, const struct results *results) {
    print_row("measure", "unit", "questd", "floor", "ratio", "spread", "target", "verdict");
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (results->is_wanted[i]) print_measure(&measures[i], summarize(results, i));
    }
    printf("\nRounds: %u, of %g s a side. Figures are medians; the spread is lowest to highest.\n",
           results->rounds, results->seconds);
    printf("Server on core %d, load on core %d. Database in %s (%s).\n", rig->server_core,
           rig->load_core, rig->parent_folder, rig->filesystem);
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        const size_t bytes = results->samples[i][0].frame_bytes;
        if (bytes) printf("Frames in %s: %zu bytes.\n", measures[i].key, bytes);
    }
}

static json_t *measure_to_json(const struct measure *measure, struct summary summary) {
    json_t *object =
        json_pack("{ss sf s[ff] ss sf sb}", "unit", measure->unit, "questd", summary.questd,
                  "spread", summary.lowest, summary.highest, "bound", bound_names[measure->bound],
                  "target", measure->target, "met", summary.is_met);
    if (measure->has_floor) json_object_set_new(object, "floor", json_real(summary.floor));
    if (summary.frame_bytes)
        json_object_set_new(object, "frame_bytes", json_integer((json_int_t)summary.frame_bytes));
    return object;
}

void report_json(const struct rig *rig, const struct results *results) {
    json_t *ratios = json_object();
    json_t *details = json_object();
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!results->is_wanted[i]) continue;
        const struct summary summary = summarize(results, i);
        if (measures[i].has_floor)
            json_object_set_new(ratios, measures[i].key, json_real(summary.score));
        json_object_set_new(details, measures[i].key, measure_to_json(&measures[i], summary));
    }
    json_t *all =
        json_pack("{so so si sf ss si si}", "ratios", ratios, "measures", details, "rounds",
                  (int)results->rounds, "seconds", results->seconds, "filesystem", rig->filesystem,
                  "server_core", rig->server_core, "load_core", rig->load_core);
    json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(all);
}
