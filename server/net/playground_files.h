/* The playground's files, which embed_playground.py writes into the program as it is built. */
#pragma once

#include <stddef.h>

struct playground_file {
    const char *path, *type, *hash;
    const char *bytes;
    size_t length;
};

/* Ends with a zeroed one. */
extern const struct playground_file playground_files[];
