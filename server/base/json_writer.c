#include "base/json_writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

static void begin(struct buffer *out, const char *key) {
    if (out->length) {
        const char last = out->bytes[out->length - 1];
        if (last != '{' && last != '[' && last != ':') buffer_add_char(out, ',');
    }
    if (!key) return;
    const size_t length = strlen(key);
    char *at = buffer_extend(out, length + 3);
    at[0] = '"';
    memcpy(at + 1, key, length + 1);
    at[length + 1] = '"';
    at[length + 2] = ':';
}

void write_object(struct buffer *out, const char *key) {
    begin(out, key);
    buffer_add_char(out, '{');
}

void write_object_end(struct buffer *out) {
    buffer_add_char(out, '}');
}

void write_array(struct buffer *out, const char *key) {
    begin(out, key);
    buffer_add_char(out, '[');
}

void write_array_end(struct buffer *out) {
    buffer_add_char(out, ']');
}

static bool is_plain(char character) {
    return character >= ' ' && character < 0x7f && character != '"' && character != '\\';
}

void write_text(struct buffer *out, const char *key, const char *text) {
    begin(out, key);
    buffer_add_char(out, '"');
    while (*text) {
        size_t length = 0;
        while (is_plain(text[length])) length++;
        if (!length && (uint8_t)*text >= 0x80) length = text_character_length(text);
        if (length) buffer_add(out, text, length);
        else if ((uint8_t)*text >= 0x80) buffer_add_text(out, "\\ufffd");
        else if (*text == '"' || *text == '\\') buffer_format(out, "\\%c", *text);
        else if (*text == '\n') buffer_add_text(out, "\\n");
        else buffer_format(out, "\\u%04x", (unsigned)*text);
        text += length ? length : 1;
    }
    buffer_add_char(out, '"');
}

/* Writes the digits so that they end just before `end`, and returns where they start. */
static char *digits_before(char *end, uint64_t value) {
    do {
        *--end = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    return end;
}

const char *format_id(char text[NUMBER_TEXT_BYTES], uint64_t id) {
    text[NUMBER_TEXT_BYTES - 1] = '\0';
    return digits_before(text + NUMBER_TEXT_BYTES - 1, id);
}

/* `scaled` is the number's size with its point moved right by `decimals`. */
static const char *format_scaled(char text[NUMBER_TEXT_BYTES], double number, uint64_t scaled,
                                 int decimals) {
    for (; decimals && scaled % 10 == 0; decimals--) scaled /= 10;
    char *at = text + NUMBER_TEXT_BYTES - 1;
    *at = '\0';
    for (int i = 0; i < decimals; i++, scaled /= 10) *--at = (char)('0' + scaled % 10);
    if (decimals) *--at = '.';
    at = digits_before(at, scaled);
    if (number < 0) *--at = '-';
    return at;
}

/* Most numbers in a game are whole, or have a few decimals. */
static const char *format_short_decimal(char text[NUMBER_TEXT_BYTES], double number) {
    enum { DECIMALS = 6, SCALE = 1000000 };
    const double size = fabs(number);
    if (size < 1e15 && (double)(int64_t)size == size)
        return format_scaled(text, number, (uint64_t)(int64_t)size, 0);
    if (size >= 1e9) return NULL;
    const uint64_t scaled = (uint64_t)llrint(size * SCALE);
    return (double)scaled / SCALE == size ? format_scaled(text, number, scaled, DECIMALS) : NULL;
}

/* Positions and bearings take all their digits, and printf would be half the cost of a tick.
 *
 * The size is exactly mantissa / 2^shift. Times `power`, the numerator fits 128 bits for any size
 * in this range, so rounding it to 15, 16 and then 17 digits is exact. In those units the next
 * double is `power` away, and a decimal reads back as this one if it is less than half of that off.
 * The nearer neighbour that a power of two has does not matter, since 15 digits hold each of them.
 */
static const char *format_long_decimal(char text[NUMBER_TEXT_BYTES], double number) {
    __extension__ typedef unsigned __int128 wide;
    const double size = fabs(number);
    if (size < 0.01 || size >= 1e9) return NULL;
    int exponent = 0;
    const uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    const int shift = DBL_MANT_DIG - exponent;
    uint64_t power = 1000000;
    int decimals = 6;
    for (; size * (double)power < 1e14; decimals++) power *= 10;
    for (;; power *= 10, decimals++) {
        const wide exact = (wide)mantissa * power;
        const wide half = (wide)1 << (shift - 1);
        const uint64_t is_odd = (uint64_t)(exact >> shift) & 1U;
        const uint64_t scaled = (uint64_t)((exact + half - 1 + is_odd) >> shift);
        const wide rounded = (wide)scaled << shift;
        if (2 * (rounded > exact ? rounded - exact : exact - rounded) < power)
            return format_scaled(text, number, scaled, decimals);
    }
}

const char *format_number(char text[NUMBER_TEXT_BYTES], double number) {
    const char *quick = format_short_decimal(text, isfinite(number) ? number : 0);
    if (!quick) quick = format_long_decimal(text, number);
    if (quick) return quick;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_TEXT_BYTES, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    return text;
}

void write_number(struct buffer *out, const char *key, double number) {
    char text[NUMBER_TEXT_BYTES];
    begin(out, key);
    buffer_add_text(out, format_number(text, number));
}

void write_integer(struct buffer *out, const char *key, int64_t integer) {
    char text[NUMBER_TEXT_BYTES];
    char *const end = text + sizeof text;
    char *start = digits_before(end, integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
    if (integer < 0) *--start = '-';
    write_raw(out, key, (struct span){start, (size_t)(end - start)});
}

void write_id(struct buffer *out, const char *key, uint64_t id) {
    char text[NUMBER_TEXT_BYTES];
    write_text(out, key, format_id(text, id));
}

void write_bool(struct buffer *out, const char *key, bool value) {
    begin(out, key);
    buffer_add_text(out, value ? "true" : "false");
}

void write_null(struct buffer *out, const char *key) {
    begin(out, key);
    buffer_add_text(out, "null");
}

void write_raw(struct buffer *out, const char *key, struct span json) {
    begin(out, key);
    buffer_add(out, json.bytes, json.length);
}
