/* One content file. jansson keeps no positions, so the text is kept too, and a path's line is
 * looked for only when there is something to report. */
#pragma once

#include "base/json_reader.h"
#include "content/problems.h"

enum { SOURCE_NESTING_MAX = 128 };

struct source {
    const char *file;
    char *text;          /* with comments and trailing commas blanked out, so offsets still hold */
    json_t *root;        /* NULL if it could not be parsed */
    struct arena parsed; /* holds `root`, unless it is empty */
    struct landmarks *landmarks;
    bool is_sheet;
    bool is_partial; /* some of what it defines may be missing from `root` */
};

/* With no `root` yet. Takes over `text`. */
struct source source_start(const char *file, char *text);
/* For a sheet, whose paths cannot be found in its text. The first place of a path holds. */
void source_note_place(const struct source *source, const char *path, size_t offset);
/* Fills in the problem's file, line and column. */
void source_place(const struct source *source, const char *at, struct problem *problem);

/* Takes over `text`, which is from the heap. Reports bad syntax and repeated keys. */
struct source source_parse(const char *file, char *text, struct problems *problems);
void source_free(struct source *source);

/* How many of the path's steps exist in this file. `*whole` tells whether that is all of them. */
uint32_t source_match(const struct source *source, const char *path, bool *whole);

/* Fills in the problem's file, line and column: those of the path's last step that exists. With
 * `into` above 0, that many bytes into its value instead of at its key. */
void source_locate(const struct source *source, const char *path, size_t into,
                   struct problem *problem);
