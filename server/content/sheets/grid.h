/* The cells of a CSV or TSV file, each with its place in the text. */
#pragma once

#include "base/arena.h"
#include "base/array.h"

enum { SHEET_COLUMNS_MAX = 4096, SHEET_CELLS_MAX = 1 << 23 };

struct cell {
    const char *text; /* without its quotes, and without spaces around it */
    uint32_t offset;
};

struct row {
    const struct cell *at;
    uint32_t count;
};

struct sheet_grid {
    ARRAY(struct row) rows; /* but for those that are empty */
    const char *fault;      /* why it ends early, or NULL */
    uint32_t fault_offset;
};

/* Splits `text` from `start` on, into at most `most_rows`. Free the rows; cells are in `arena`. */
struct sheet_grid sheet_split(struct arena *arena, const char *text, size_t start, char separator,
                              uint32_t most_rows);

/* The bytes of a space of any width at `text`, or 0. */
size_t sheet_space_length(const char *text);
