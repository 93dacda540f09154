/* Plots as SVG, for a page. */
#pragma once

#include "tools/balance/sheet.h"

/* A plot shows the first of more, and says so. */
enum { PLOT_BARS_MAX = 40, PLOT_LINES_MAX = 12 };

struct mark {
    const char *series, *label; /* a series has one colour; only a bar has a label */
    double x;
    struct estimate y;
};

struct plot {
    const char *title, *x_title;
    enum column_kind kind; /* of y */
    bool is_stepped;       /* a line keeps its height until the next mark */
    bool is_logarithmic;   /* of lines; a 0 is then left out */
    ARRAY(struct mark) marks;
    struct arena texts;
};

/* It copies the mark's texts. */
void plot_add(struct plot *plot, struct mark mark);
/* Both write nothing for a plot with no known number, and free the plot. */
void plot_write_bars(struct buffer *out, struct plot *plot);
/* Takes out each series that keeps one height. */
void plot_drop_level_lines(struct plot *plot);
/* A series's marks come in the order of x. */
void plot_write_lines(struct buffer *out, struct plot *plot);
