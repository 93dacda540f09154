/* What is wrong with a game's files. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"

/* Warnings leave room for errors. */
enum { PROBLEMS_MAX = 1000, WARNINGS_LISTED_MAX = 500 };

struct problem {
    const char *file;      /* "" for text that came from no file */
    unsigned line, column; /* from 1; 0 for the file as a whole */
    const char *path, *message;
    bool is_warning;
    bool is_design; /* a warning of how the game plays, which only `questd check` looks for */
};

/* A zeroed list is empty. */
struct problems {
    struct arena arena;
    ARRAY(struct problem) list;
    uint32_t errors;   /* also counts those past PROBLEMS_MAX, which are not listed */
    uint32_t warnings; /* likewise */
};

/* Copies the strings. The same message at the same place is listed once. */
void problems_add(struct problems *problems, struct problem problem);
/* True, having counted it, if there is no room to list one more. Ask before working out a place. */
bool problems_count_if_full(struct problems *problems, bool is_warning);
void problems_sort(struct problems *problems);
void problems_free(struct problems *problems);

/* "file:line:column: error: path: message" */
void problem_describe(struct buffer *out, const struct problem *problem);
/* One line for each. */
void problems_print(const struct problems *problems, FILE *stream);
/* The same on stderr, unless the log is JSON: then each is one of its lines. */
void problems_log(const struct problems *problems);
void problem_write(struct buffer *out, const struct problem *problem);
