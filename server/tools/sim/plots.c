/* The plots of a simulation: lines over a sweep, or else bars. */
#include "base/number.h"
#include "tools/balance/plot.h"
#include "tools/sim/results.h"

enum { CURVE_POINTS_MAX = 200, DAMAGE_PLOTS_MAX = 12 };
enum measure { MEASURE_WINS, MEASURE_TIME, MEASURE_HEALTH };

static struct estimate measure_of(const struct tally *tally, enum measure measure) {
    if (measure == MEASURE_WINS) return estimate_share(tally->wins, tally->fights);
    struct estimate mean = estimate_mean(
        measure == MEASURE_TIME ? tally->kill_seconds : tally->health_left, tally->wins);
    if (measure == MEASURE_HEALTH && mean.high > 1) mean.high = 1;
    return mean;
}

static void plot_measure(const struct results *results, enum measure measure, struct buffer *out) {
    static const char *const titles[] = {"Win rate", "Seconds to kill", "Health left after a win"};
    const bool is_swept = *results->sweep->name;
    struct plot plot = {titles[measure], results->sweep->name,
                        measure == MEASURE_TIME ? COLUMN_NUMBER : COLUMN_SHARE};
    EACH (result, &results->list) {
        char *label = result_label(results, result);
        plot_add(&plot, (struct mark){is_swept ? label : result->version, is_swept ? NULL : label,
                                      result->swept, measure_of(&result->tally, measure)});
        free(label);
    }
    if (is_swept) plot_write_lines(out, &plot);
    else plot_write_bars(out, &plot);
}

static void plot_kill_times(const struct results *results, struct buffer *out) {
    struct plot plot = {"Share of fights won, over time", "seconds", COLUMN_SHARE,
                        .is_stepped = true};
    double longest = 0;
    EACH (result, &results->list) {
        EACH (time, &result->tally.kill_times) longest = fmax(longest, *time);
    }
    EACH (result, &results->list) {
        const struct tally *tally = &result->tally;
        const uint32_t wins = tally->kill_times.count;
        char *label = result_label(results, result);
        const uint32_t points = (uint32_t)number_clamp(wins, 1, CURVE_POINTS_MAX);
        for (uint32_t i = 0; i <= points + 1; i++) {
            const uint32_t won = i > points ? wins : (uint32_t)((uint64_t)wins * i / points);
            const double time = won ? tally->kill_times.at[won - 1] : 0;
            plot_add(&plot, (struct mark){label, .x = i > points ? longest * 1.1 : time,
                                          .y = {won / tally->fights, NAN, NAN}});
        }
        free(label);
    }
    plot_write_lines(out, &plot);
}

/* Over a sweep, it plots all the results that share the first one's label. */
static void plot_damage(const struct results *results, const struct result *first,
                        struct buffer *out) {
    const bool is_swept = *results->sweep->name;
    char *label = result_label(results, first);
    char *title = memory_format("Damage %sin a fight: %s", is_swept ? "dealt " : "", label);
    struct plot plot = {title, results->sweep->name, COLUMN_NUMBER};
    EACH (result, &results->list) {
        if (result->build != first->build || result->against != first->against ||
            result->version != first->version)
            continue;
        EACH (deed, &result->tally.deeds) {
            if (deed->amount.sum == 0 || deed->flow > (is_swept ? FLOW_DEALT : FLOW_TAKEN))
                continue;
            char *name = deed_label(deed);
            const char *flow = deed->flow == FLOW_DEALT ? "dealt" : "taken";
            plot_add(&plot,
                     (struct mark){is_swept ? name : flow, is_swept ? NULL : name, result->swept,
                                   estimate_mean(deed->amount, result->tally.fights)});
            free(name);
        }
    }
    if (is_swept) plot_write_lines(out, &plot);
    else plot_write_bars(out, &plot);
    free(title);
    free(label);
}

void results_plot(const struct results *results, struct buffer *out) {
    for (enum measure measure = 0; results->list.count > 1 && measure <= MEASURE_HEALTH; measure++)
        plot_measure(results, measure, out);
    if (!*results->sweep->name) plot_kill_times(results, out);
    uint32_t plotted = 0;
    EACH (result, &results->list) {
        const bool is_first = !*results->sweep->name || result->swept == results->sweep->values[0];
        if (is_first && plotted++ < DAMAGE_PLOTS_MAX) plot_damage(results, result, out);
    }
}
