/* One table of results, for a terminal, a CSV file or a page. Its texts may come from content, and
 * each writer keeps them text. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"

enum column_kind {
    COLUMN_TEXT,
    COLUMN_NUMBER,
    COLUMN_SHARE,        /* a fraction, shown to people as a percentage */
    COLUMN_CHANGE,       /* shown with its sign */
    COLUMN_SHARE_CHANGE, /* shown with its sign, in percentage points */
};

struct sheet_column {
    const char *key, *title; /* for CSV and JSON; for people, or NULL for the sheet's `swept` */
    enum column_kind kind;
    bool has_interval;
    bool is_optional; /* people are not shown it if all its cells are alike */
};

/* A number that is NaN is not known. An exact one has an interval of no width. */
struct estimate {
    double value, low, high;
};

struct cell {
    const char *text; /* NULL for none */
    struct estimate number;
};

struct sheet {
    const char *key, *title;
    const struct sheet_column *columns; /* ends with a zeroed one */
    const char *swept;                  /* the name of what a sweep varies */
    ARRAY(struct cell) cells;           /* row by row */
    struct arena texts;
};

/* Each fills the next cell. The text is copied, and may be NULL. */
void sheet_add_text(struct sheet *sheet, const char *text);
void sheet_add_number(struct sheet *sheet, double number);
void sheet_add_estimate(struct sheet *sheet, struct estimate estimate);
void sheet_free(struct sheet *sheet);

void sheet_write_text(struct buffer *out, const struct sheet *sheet);
void sheet_write_html(struct buffer *out, const struct sheet *sheet);
void sheet_write_csv(struct buffer *out, const struct sheet *sheet);
/* The member `key`: a list of objects. An interval is in the members KEY_low and KEY_high. */
void sheet_write_json(struct buffer *out, const struct sheet *sheet);

/* To about three figures. */
void figure_write(struct buffer *out, enum column_kind kind, double number);
/* For an element's text, or an attribute in double quotes. */
void html_add_text(struct buffer *out, const char *text);
