/* Shows a problem's line of its file, with a mark under its column. */
#pragma once

#include "content/problems.h"

/* Zero it, and give it problems in their sorted order, so that each file is read once. */
struct excerpts {
    const char *file;
    struct buffer text;
    size_t line_start;
    unsigned line;
};

/* Adds two lines, or none if the problem has no line that can be read. */
void excerpts_add(struct excerpts *excerpts, struct buffer *out, const struct problem *problem);
void excerpts_free(struct excerpts *excerpts);
