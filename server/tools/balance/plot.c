#include "tools/balance/plot.h"

#include <math.h>

#include "base/name_map.h"
#include "base/text.h"

enum { WIDTH = 560, HEIGHT = 300, LEFT = 64, RIGHT = 20, TOP = 10, BOTTOM = 44 };
enum { BAR_PITCH = 24, BAR_HEIGHT = 16, VALUE_ROOM = 60, LABEL_CHARACTERS_MAX = 38 };
enum { TICKS = 5, DOTS_MAX = 30 };
#define CHARACTER_WIDTH 6.8
#define NEAR 1.02

/* Okabe and Ito's, which the colour-blind can tell apart. Later lines repeat them, dashed. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                      "#cc79a7", "#e69f00", "#56b4e9"};

struct axis {
    double low, high, step;
    double from, to;     /* on the page */
    bool is_logarithmic; /* its ends and its step are then powers of ten */
};

struct legend {
    const char *names[PLOT_LINES_MAX];
    uint32_t count;
    bool is_cut;
};

void plot_add(struct plot *plot, struct mark mark) {
    mark.series = arena_copy_text(&plot->texts, mark.series ? mark.series : "");
    mark.label = arena_copy_text(&plot->texts, mark.label ? mark.label : "");
    if (isnan(mark.y.low)) mark.y.low = mark.y.high = mark.y.value;
    array_push(&plot->marks, mark);
}

/* A series with no such mark still takes its colour, so that all the plots of a page agree. */
static bool is_drawn(const struct plot *plot, const struct mark *mark) {
    return plot->is_logarithmic ? mark->y.value > 0 : !isnan(mark->y.value);
}

void plot_drop_level_lines(struct plot *plot) {
    struct name_map firsts = {0};
    struct name_map changing = {0};
    EACH (mark, &plot->marks) {
        const struct mark *first = name_map_get(&firsts, mark->series);
        if (!first) name_map_put(&firsts, mark->series, mark);
        else if (mark->y.low > first->y.high * NEAR || first->y.low > mark->y.high * NEAR)
            name_map_put(&changing, mark->series, plot);
    }
    uint32_t kept = 0;
    EACH (mark, &plot->marks) {
        if (name_map_get(&changing, mark->series)) plot->marks.at[kept++] = *mark;
    }
    plot->marks.count = kept;
    name_map_free(&firsts);
    name_map_free(&changing);
}

/* Its ends are round numbers. */
static struct axis axis_over(double low, double high, double from, double to) {
    if (high <= low) high = low + 1;
    const double power = pow(10, floor(log10((high - low) / TICKS)));
    static const double factors[] = {2, 5, 10};
    double step = power;
    for (size_t i = 0; i < COUNT_OF(factors) && (high - low) / step > TICKS + 1; i++)
        step = power * factors[i];
    return (struct axis){floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step, step,
                         from, to};
}

static struct axis log_axis_over(double low, double high, double from, double to) {
    const double first = floor(log10(low) + 1e-9);
    return (struct axis){first, fmax(first + 1, ceil(log10(high) - 1e-9)), 1, from, to, true};
}

static double place(const struct axis *axis, double value) {
    if (axis->is_logarithmic) value = fmax(axis->low, log10(value));
    return axis->from + (value - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

/* PLOT_LINES_MAX if there is no room for it. */
static uint32_t series_of(struct legend *legend, const char *name) {
    for (uint32_t i = 0; i < legend->count; i++) {
        if (text_equal(legend->names[i], name)) return i;
    }
    legend->is_cut |= legend->count == PLOT_LINES_MAX;
    if (legend->count == PLOT_LINES_MAX) return PLOT_LINES_MAX;
    legend->names[legend->count] = name;
    return legend->count++;
}

static const char *colour_of(uint32_t series) {
    return colours[series % COUNT_OF(colours)];
}

static const char *dashes_of(uint32_t series) {
    return series < COUNT_OF(colours) ? "none" : "5 4";
}

static void begin(struct buffer *out, const struct plot *plot, double height) {
    buffer_add_text(out, "<figure><figcaption>");
    html_add_text(out, plot->title);
    buffer_format(out, "</figcaption><svg role=img viewBox=\"0 0 %d %.0f\">\n", WIDTH, height);
}

static void end(struct buffer *out, const struct legend *legend) {
    buffer_add_text(out, "</svg><p class=legend>");
    for (uint32_t i = 0; legend->count > 1 && i < legend->count; i++) {
        buffer_format(out,
                      "<span><svg viewBox=\"0 0 22 10\"><path d=\"M0 5H22\" stroke=\"%s\" "
                      "stroke-width=\"4\" stroke-dasharray=\"%s\"/></svg>",
                      colour_of(i), dashes_of(i));
        html_add_text(out, legend->names[i]);
        buffer_add_text(out, "</span> ");
    }
    if (legend->is_cut) buffer_add_text(out, "<span>The tables have the rest.</span>");
    buffer_add_text(out, "</p></figure>\n");
}

static void plot_free(struct plot *plot) {
    array_free(&plot->marks);
    arena_free(&plot->texts);
}

static void write_figure(struct buffer *out, double x, double y, const char *anchor,
                         enum column_kind kind, double number) {
    buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    figure_write(out, kind, number);
    buffer_add_text(out, "</text>\n");
}

static void write_x_ticks(struct buffer *out, const struct axis *x, double bottom,
                          enum column_kind kind) {
    for (int i = 0; i <= (int)round((x->high - x->low) / x->step); i++) {
        const double value = x->low + i * x->step;
        buffer_format(out, "<path class=grid d=\"M%.1f %dV%.1f\"/>", place(x, value), TOP, bottom);
        write_figure(out, place(x, value), bottom + 16, "middle", kind, value);
    }
}

static void write_y_tick(struct buffer *out, const struct axis *y, enum column_kind kind,
                         double value) {
    buffer_format(out, "<path class=grid d=\"M%d %.1fH%d\"/>", LEFT, place(y, value),
                  WIDTH - RIGHT);
    write_figure(out, LEFT - 6, place(y, value) + 4, "end", kind, value);
}

static void write_y_ticks(struct buffer *out, const struct axis *y, enum column_kind kind) {
    const int steps = (int)round((y->high - y->low) / y->step);
    for (int i = 0; i <= steps; i++) {
        const double value = y->is_logarithmic ? pow(10, y->low + i) : y->low + i * y->step;
        write_y_tick(out, y, kind, value);
        if (!y->is_logarithmic || i == steps || steps >= TICKS) continue;
        write_y_tick(out, y, kind, 2 * value);
        write_y_tick(out, y, kind, 5 * value);
    }
}

static void write_tooltip(struct buffer *out, const struct plot *plot, const struct mark *mark) {
    buffer_add_text(out, "<title>");
    html_add_text(out, *mark->label ? mark->label : mark->series);
    buffer_add_char(out, ' ');
    figure_write(out, plot->kind, mark->y.value);
    buffer_add_text(out, "</title>");
}

static void write_label(struct buffer *out, const char *label, double x, double y) {
    struct buffer cut = {0};
    for (int count = 0; *label && count < LABEL_CHARACTERS_MAX; count++) {
        const size_t length = text_character_length(label) ? text_character_length(label) : 1;
        buffer_add(&cut, label, length);
        label += length;
    }
    buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\">", x, y);
    html_add_text(out, buffer_text(&cut));
    buffer_add_text(out, *label ? "&#8230;</text>" : "</text>");
    buffer_free(&cut);
}

void plot_write_bars(struct buffer *out, struct plot *plot) {
    struct legend legend = {.is_cut = plot->marks.count > PLOT_BARS_MAX};
    if (legend.is_cut) plot->marks.count = PLOT_BARS_MAX;
    double high = 0;
    double characters = 0;
    bool has_bar = false;
    EACH (mark, &plot->marks) {
        has_bar |= is_drawn(plot, mark);
        high = fmax(high, mark->y.high);
        characters = fmax(characters, (double)text_count_characters(text_span(mark->label)));
    }
    if (!has_bar) plot->marks.count = 0;
    const double left = 16 + CHARACTER_WIDTH * fmin(characters, LABEL_CHARACTERS_MAX + 1);
    const struct axis x = axis_over(0, high, left, WIDTH - VALUE_ROOM);
    double y = TOP - BAR_PITCH / 2.0;
    if (plot->marks.count) {
        begin(out, plot, TOP + BAR_PITCH * plot->marks.count + 24);
        write_x_ticks(out, &x, TOP + BAR_PITCH * plot->marks.count, plot->kind);
    }
    EACH (mark, &plot->marks) {
        const uint32_t series = series_of(&legend, mark->series);
        y += BAR_PITCH;
        write_label(out, mark->label, left - 8, y + 4);
        if (!is_drawn(plot, mark)) {
            buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\">none</text>", left + 6, y + 4);
            continue;
        }
        buffer_format(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\">",
                      left, y - BAR_HEIGHT / 2.0, place(&x, mark->y.value) - left, BAR_HEIGHT,
                      colour_of(series));
        write_tooltip(out, plot, mark);
        buffer_add_text(out, "</rect>");
        if (mark->y.high > mark->y.low)
            buffer_format(out, "<path class=whisker d=\"M%.1f %.1fv8m0 -4H%.1fm0 -4v8\"/>",
                          place(&x, mark->y.low), y - 4, place(&x, mark->y.high));
        write_figure(out, place(&x, mark->y.high) + 6, y + 4, "start", plot->kind, mark->y.value);
    }
    if (plot->marks.count) end(out, &legend);
    plot_free(plot);
}

static void write_line(struct buffer *out, const struct plot *plot, const struct axis axes[2],
                       const char *name, uint32_t series) {
    ARRAY(const struct mark *) marks = {0};
    EACH (mark, &plot->marks) {
        if (text_equal(mark->series, name) && is_drawn(plot, mark)) array_push(&marks, mark);
    }
    buffer_format(out, "<polygon opacity=\"0.18\" fill=\"%s\" points=\"", colour_of(series));
    for (uint32_t i = 0; i < 2 * marks.count; i++) {
        const struct mark *mark = marks.at[i < marks.count ? i : 2 * marks.count - 1 - i];
        if (!plot->is_stepped)
            buffer_format(out, "%.1f,%.1f ", place(&axes[0], mark->x),
                          place(&axes[1], i < marks.count ? mark->y.high : mark->y.low));
    }
    buffer_format(out, "\"/><path class=line stroke=\"%s\" stroke-dasharray=\"%s\" d=\"",
                  colour_of(series), dashes_of(series));
    for (uint32_t i = 0; i < marks.count; i++) {
        const char *move = plot->is_stepped ? "H" : "L";
        buffer_format(out, "%s%.1f%s%.1f", i ? move : "M", place(&axes[0], marks.at[i]->x),
                      i && plot->is_stepped ? "V" : " ", place(&axes[1], marks.at[i]->y.value));
    }
    buffer_add_text(out, "\"/>\n");
    EACH_POINTER (mark, &marks) {
        if (plot->is_stepped || marks.count > DOTS_MAX) break;
        buffer_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\">",
                      place(&axes[0], mark->x), place(&axes[1], mark->y.value), colour_of(series));
        write_tooltip(out, plot, mark);
        buffer_add_text(out, "</circle>");
    }
    array_free(&marks);
}

void plot_write_lines(struct buffer *out, struct plot *plot) {
    struct legend legend = {0};
    double low = INFINITY;
    double high = -INFINITY;
    double bottom = INFINITY;
    double top = -INFINITY;
    EACH (mark, &plot->marks) {
        if (series_of(&legend, mark->series) == PLOT_LINES_MAX) continue;
        low = fmin(low, mark->x);
        high = fmax(high, mark->x);
        if (!is_drawn(plot, mark)) continue;
        bottom = fmin(bottom, mark->y.value);
        top = fmax(top, mark->y.high);
    }
    if (isfinite(top)) {
        const struct axis axes[] = {axis_over(low, high, LEFT, WIDTH - RIGHT),
                                    plot->is_logarithmic
                                        ? log_axis_over(bottom, top, HEIGHT - BOTTOM, TOP)
                                        : axis_over(0, top, HEIGHT - BOTTOM, TOP)};
        begin(out, plot, HEIGHT);
        write_x_ticks(out, &axes[0], HEIGHT - BOTTOM, COLUMN_NUMBER);
        write_y_ticks(out, &axes[1], plot->kind);
        buffer_format(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
                      (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 8);
        html_add_text(out, plot->x_title);
        buffer_add_text(out, "</text>\n");
        for (uint32_t i = 0; i < legend.count; i++) write_line(out, plot, axes, legend.names[i], i);
        end(out, &legend);
    }
    plot_free(plot);
}
