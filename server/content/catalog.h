/* The part of a game that clients may know: each kind and field whose row is marked `shown`. */
#pragma once

#include "content/content.h"

enum { CATALOG_FORMAT = 1, CATALOG_HASH_BYTES = sizeof "0123456789abcdef" };

struct catalog {
    struct buffer json;
    char hash[CATALOG_HASH_BYTES]; /* of the JSON, so a change to a secret leaves it as it is */
    uint64_t content_hash;         /* of what it was made from */
};

/* Keeps nothing of `content`. */
struct catalog catalog_make(const struct content *content);
void catalog_free(struct catalog *catalog);
