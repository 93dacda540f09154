/* Reading files and folders, with errors that name the path and the cause. */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

enum { FOLDER_DEPTH_MAX = 32, FOLDER_FILES_MAX = 100000 };

struct paths {
    char **at;
    uint32_t count, capacity;
};

/* Appends a text file to `out`, as encoding_normalize leaves it. Refuses one over `limit` bytes, or
 * one that is not text. */
bool files_read_text(const char *path, size_t limit, struct buffer *out, struct error *error);

/* The same, from a stream that stays open. `path` is what to call it. */
bool files_read_stream(FILE *file, const char *path, size_t limit, struct buffer *out,
                       struct error *error);

/* Adds each file under `folder` with that extension, or one of several such as ".csv .tsv", at any
 * depth, sorted. Passes over hidden and backup names, and over the folders directly in `folder`
 * that `skipped` (NULL, or ending with NULL) names. */
bool files_find(const char *folder, const char *extension, const char *const *skipped,
                struct paths *found, struct error *error);
void paths_free(struct paths *paths);

bool files_is_folder(const char *path);
/* Both return a string to free. An absolute `name` is returned as it is. */
char *files_join(const char *folder, const char *name);
char *files_beside(const char *file, const char *name);
/* Where a link leads in the end, even if nothing is there; or else `path`. A string to free. */
char *files_follow_links(const char *path);
