/* Plain HTTP on the game port: the catalogue and the playground. One request to a connection. */
#pragma once

#include "content/catalog.h"
#include "net/embedded_files.h"

struct lws;

struct download {
    const struct embedded_file *file; /* NULL for the catalogue */
    char hash[CATALOG_HASH_BYTES];    /* of the catalogue that is being sent */
    size_t sent, length;
};

/* Both return what the library's callback should. */
int download_start(struct lws *socket, struct download *download, const char *path);
int download_continue(struct lws *socket, struct download *download);
