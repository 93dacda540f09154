#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <utf8proc.h>

enum { COMPARED_BYTES_MAX = 64 };

bool text_has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

int text_compare_pointers(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

size_t text_character_length(const char *text) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(
        (const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), &character);
    return length > 0 ? (size_t)length : 0;
}

size_t text_count_characters(struct span text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) count += ((uint8_t)text.bytes[i] & 0xc0U) != 0x80;
    return count;
}

bool text_is_utf8(struct span text) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.bytes;
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t length = 1;
    for (size_t at = 0; length > 0 && at < text.length; at += (size_t)length)
        length =
            bytes[at] < 0x80
                ? 1
                : utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.length - at), &character);
    return length > 0;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
    return text;
}

bool text_to_unsigned(const char *text, uint64_t *value) {
    uint64_t total = 0;
    if (!*text) return false;
    for (; *text; text++) {
        if (*text < '0' || *text > '9') return false;
        const uint64_t digit = (uint64_t)(*text - '0');
        if (total > ((uint64_t)INT64_MAX - digit) / 10) return false;
        total = total * 10 + digit;
    }
    *value = total;
    return true;
}

void text_add_printable(struct buffer *out, const char *text) {
    while (*text) {
        const uint8_t byte = (uint8_t)*text;
        const size_t length = text_character_length(text);
        const bool control =
            byte < ' ' || byte == 0x7f || (byte == 0xc2 && (uint8_t)text[1] < 0xa0);
        const bool separator = text_starts_with(text, "\u2028") || text_starts_with(text, "\u2029");
        if (control || separator || !length) {
            buffer_format(out, "\\x%02x", byte);
            text++;
        } else {
            buffer_add(out, text, length);
            text += length;
        }
    }
}

const char *text_show_key(char shown[SHOWN_KEY_BYTES], const char *text) {
    int length = 0;
    while (length < SHOWN_KEY_BYTES - (int)sizeof "..." && text[length] &&
           !strchr(" \t=:,\"'", text[length]))
        length++;
    snprintf(shown, SHOWN_KEY_BYTES, "%.*s%s", length, text, text[length] ? "..." : "");
    return shown;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits between two names, where swapping neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, COMPARED_BYTES_MAX);
    const size_t b_length = strnlen(b, COMPARED_BYTES_MAX);
    size_t rows[3][COMPARED_BYTES_MAX + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const bool differs =
                tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = smaller(above[j - 1] + differs, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name) {
    const size_t a = strnlen(nearest->wanted, COMPARED_BYTES_MAX);
    const size_t b = strnlen(name, COMPARED_BYTES_MAX);
    if (nearest->best && (a > b ? a - b : b - a) >= nearest->distance) return;
    const size_t distance = edit_distance(nearest->wanted, name);
    if (nearest->best && distance >= nearest->distance) return;
    nearest->best = name;
    nearest->distance = distance;
}

const char *nearest_hint(struct nearest *nearest) {
    if (!nearest->best) return "";
    const bool close = nearest->distance <= 1 + strlen(nearest->wanted) / 3;
    snprintf(nearest->hint, sizeof nearest->hint,
             close ? "; did you mean '%s'?" : "; the nearest is '%s'", nearest->best);
    return nearest->hint;
}
