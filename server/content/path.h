/* The way from a file's top to one value, such as items.helm.modifiers[0].stat. It is kept as a
 * string in which a control character starts each step, because a mistyped key may hold a dot. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct path_step {
    bool is_index;
    size_t index;
    struct span key;
};

/* Both return the length to cut the path back to. */
size_t path_add_key(struct buffer *path, const char *key);
size_t path_add_index(struct buffer *path, size_t index);

/* Takes the first step off `*path`. False at the end. */
bool path_next(const char **path, struct path_step *step);
void path_describe(struct buffer *out, const char *path);
