#include "plot.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum {
    WIDTH = 720,
    MARGIN = 16,
    BARS_FROM = 124,
    BAR_LENGTH = 450,
    BAR_HEIGHT = 16,
    LINE_PITCH = 21,
    PAIR_PITCH = 80,
};

static bool is_drawn(const struct results *results, size_t index) {
    return measures[index].rival && results->taken[index];
}

static void draw_bar(FILE *file, int top, const char *label, const char *colour, double figure,
                     double longest, const char *unit) {
    const double length = BAR_LENGTH * figure / longest;
    const int baseline = top + BAR_HEIGHT - 4;
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", BARS_FROM - 8,
            baseline, label);
    fprintf(file, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n", BARS_FROM,
            top, length, BAR_HEIGHT, colour);
    fprintf(file, "<text x=\"%.1f\" y=\"%d\">%s %s</text>\n", BARS_FROM + length + 8, baseline,
            report_figure(figure), unit);
}

static void draw_pair(FILE *file, int top, const struct measure *measure, struct summary summary) {
    const double longest = fmax(summary.questd, summary.floor);
    fprintf(file,
            "<text x=\"%d\" y=\"%d\"><tspan font-weight=\"bold\">%s: %s</tspan> (%s is better",
            MARGIN, top + BAR_HEIGHT - 4, measure->key, report_figure(summary.score),
            measure->bound == BOUND_AT_LEAST ? "longer" : "shorter");
    if (measure->bound != BOUND_NONE)
        fprintf(file, "; the target of %s is %s", report_target(measure),
                summary.is_met ? "met" : "missed");
    fputs(")</text>\n", file);
    draw_bar(file, top + LINE_PITCH, "questd", "#2b6cb0", summary.questd, longest, measure->unit);
    draw_bar(file, top + 2 * LINE_PITCH, measure->rival, "#a0aab8", summary.floor, longest,
             measure->unit);
}

void plot_save(const struct results *results, const char *path) {
    int height = MARGIN;
    for (size_t i = 0; i < MEASURE_COUNT; i++) height += is_drawn(results, i) * PAIR_PITCH;
    FILE *file = fopen(path, "we");
    if (!file) die("cannot write %s: %s", path, strerror(errno));
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "font-family=\"sans-serif\" font-size=\"13\" fill=\"#1a202c\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height);
    int top = MARGIN;
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        if (!is_drawn(results, i)) continue;
        draw_pair(file, top, &measures[i], report_summarize(results, i));
        top += PAIR_PITCH;
    }
    fputs("</svg>\n", file);
    if (fclose(file) != 0) die("cannot write %s: %s", path, strerror(errno));
}
