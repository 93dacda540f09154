/* The web pages, which console/embed.py writes into the program as it is built. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *path, *type, *hash;
    const char *bytes;
    size_t length;
};

/* Each ends with a zeroed one. */
extern const struct embedded_file console_files[], playground_files[];
