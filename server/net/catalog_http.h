/* GET /catalog on the game port. One request to a connection. */
#pragma once

#include "content/catalog.h"

struct lws;

struct download {
    char hash[CATALOG_HASH_BYTES]; /* of the catalogue that is being sent */
    size_t sent, length;
};

/* Both return what the library's callback should. */
int catalog_http_start(struct lws *socket, struct download *download, const char *path);
int catalog_http_continue(struct lws *socket, struct download *download);
