/* Finds the members of a JSON object without parsing them, so that a bot pays little for all that
 * it has no use for. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

struct skim {
    struct span rest;
    struct span key, value; /* of the latest member; the key without its quotes */
    bool is_broken;         /* it is not an object, or its brackets or quotes do not match */
};

struct skim skim_start(struct span object);
/* False at the end. */
bool skim_next(struct skim *skim);

static inline bool span_is(struct span span, const char *text) {
    return span.bytes && span.length == strlen(text) && memcmp(span.bytes, text, span.length) == 0;
}

/* No bytes at all if there is no such member. */
struct span skim_find(struct span object, const char *key);
/* What is between a string's quotes, or no bytes at all for any other value. */
struct span skim_text(struct span value);
