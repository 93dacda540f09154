/* Small jobs on UTF-8 text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

static inline bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline struct span text_span(const char *text) {
    return (struct span){text, strlen(text)};
}

/* Never show such a text: it may hold a password. */
static inline bool text_is_postgres_url(const char *text) {
    return text_starts_with(text, "postgresql://") || text_starts_with(text, "postgres://");
}

/* Ignores the case of ASCII letters. */
bool text_has_extension(const char *name, const char *extension);

/* For qsort over `char *` elements. */
int text_compare_pointers(const void *a, const void *b);

/* The bytes in the character at `text`, or 0 if it is not valid UTF-8. */
size_t text_character_length(const char *text);
size_t text_count_characters(struct span text);
bool text_is_utf8(struct span text);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* Only digits, and no more than fit in 63 bits. */
bool text_to_unsigned(const char *text, uint64_t *value);

/* Adds `text` with its control characters spelled out, so it stays on one line of a terminal. */
void text_add_printable(struct buffer *out, const char *text);

enum { SHOWN_KEY_BYTES = 84 };

/* For an error about a mistyped `key=value`: writes only the key that it starts with, and "..." for
 * any rest, which may be a secret. Returns `shown`. */
const char *text_show_key(char shown[SHOWN_KEY_BYTES], const char *text);

enum { NEAREST_HINT_BYTES = 128 };

/* Finds what a mistyped name was meant to be: set `wanted`, offer each valid name, read the hint.
 */
struct nearest {
    const char *wanted, *best;
    size_t distance;
    char hint[NEAREST_HINT_BYTES];
};

void nearest_offer(struct nearest *nearest, const char *name);
/* "; did you mean 'x'?", or a weaker wording for a distant name, or "" if none was offered. */
const char *nearest_hint(struct nearest *nearest);
