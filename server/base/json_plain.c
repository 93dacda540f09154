#include "base/json_plain.h"

#include <float.h>

#include "base/text.h"

enum { DEPTH_MAX = 16 };

struct cursor {
    const char *at, *end;
};

static char peek(const struct cursor *cursor) {
    if (cursor->at == cursor->end) return '\0';
    return *cursor->at;
}

static bool take(struct cursor *cursor, char wanted) {
    const bool is_next = peek(cursor) == wanted;
    cursor->at += is_next;
    return is_next;
}

static char skip_space(struct cursor *cursor) {
    char next = peek(cursor);
    for (; next == ' ' || next == '\n' || next == '\r' || next == '\t'; next = peek(cursor))
        cursor->at++;
    return next;
}

static bool take_mark(struct cursor *cursor, char wanted) {
    skip_space(cursor);
    return take(cursor, wanted);
}

static bool take_string(struct cursor *cursor, struct span *string) {
    if (!take_mark(cursor, '"')) return false;
    const char *at = cursor->at;
    uint8_t seen = 0;
    for (; at < cursor->end && *at != '"' && *at != '\\' && (uint8_t)*at >= ' '; at++)
        seen |= (uint8_t)*at;
    *string = (struct span){cursor->at, (size_t)(at - cursor->at)};
    cursor->at = at;
    return take(cursor, '"') && (seen < 0x80 || text_is_utf8(*string));
}

/* Appends them to `value`, which may wrap, and returns how many there were. */
static size_t take_digits(struct cursor *cursor, uint64_t *value) {
    const char *first = cursor->at;
    while (peek(cursor) >= '0' && peek(cursor) <= '9')
        *value = *value * 10 + (uint64_t)(*cursor->at++ - '0');
    return (size_t)(cursor->at - first);
}

/* The digits and the power of ten are both exact as doubles, so their quotient is the nearest. */
static json_t *take_number(struct cursor *cursor) {
    const bool is_negative = take(cursor, '-');
    const bool starts_with_zero = peek(cursor) == '0';
    uint64_t digits = 0;
    const size_t wholes = take_digits(cursor, &digits);
    if (!wholes || wholes > (starts_with_zero ? 1 : DBL_DIG)) return NULL;
    if (!take(cursor, '.'))
        return json_integer(is_negative ? -(json_int_t)digits : (json_int_t)digits);
    const size_t decimals = take_digits(cursor, &digits);
    if (!decimals || wholes + decimals > DBL_DIG) return NULL;
    double power = is_negative ? -1 : 1;
    for (size_t i = 0; i < decimals; i++) power *= 10;
    return json_real((double)digits / power);
}

static json_t *take_word(struct cursor *cursor, const char *word, json_t *value) {
    while (*word && take(cursor, *word)) word++;
    return *word ? NULL : value;
}

static json_t *take_value(struct cursor *cursor, int depth);

static json_t *take_elements(struct cursor *cursor, int depth) {
    json_t *array = json_array();
    if (take_mark(cursor, ']')) return array;
    do {
        if (json_array_append_new(array, take_value(cursor, depth)) != 0) return NULL;
    } while (take_mark(cursor, ','));
    return take(cursor, ']') ? array : NULL;
}

static json_t *take_members(struct cursor *cursor, int depth) {
    json_t *object = json_object();
    if (take_mark(cursor, '}')) return object;
    size_t count = 0;
    do {
        struct span key;
        if (!take_string(cursor, &key) || !take_mark(cursor, ':') ||
            json_object_setn_new_nocheck(object, key.bytes, key.length,
                                         take_value(cursor, depth)) != 0)
            return NULL;
        count++;
    } while (take_mark(cursor, ','));
    return take(cursor, '}') && json_object_size(object) == count ? object : NULL;
}

static json_t *take_value(struct cursor *cursor, int depth) {
    struct span string;
    switch (skip_space(cursor)) {
    case '"':
        return take_string(cursor, &string) ? json_stringn_nocheck(string.bytes, string.length)
                                            : NULL;
    case '{': cursor->at++; return depth < DEPTH_MAX ? take_members(cursor, depth + 1) : NULL;
    case '[': cursor->at++; return depth < DEPTH_MAX ? take_elements(cursor, depth + 1) : NULL;
    case 't': return take_word(cursor, "true", json_true());
    case 'f': return take_word(cursor, "false", json_false());
    case 'n': return take_word(cursor, "null", json_null());
    default: return take_number(cursor);
    }
}

json_t *read_plain_json(struct span text) {
    struct cursor cursor = {text.bytes, text.bytes + text.length};
    json_t *value = take_value(&cursor, 0);
    skip_space(&cursor);
    return cursor.at == cursor.end ? value : NULL;
}
