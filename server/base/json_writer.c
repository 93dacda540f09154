#include "base/json_writer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

/* Writes the comma and the key that are due, and returns `length` more bytes for the caller to
 * fill. Keys are short, so a loop copies one sooner than strlen and memcpy would. */
static char *begin(struct buffer *out, const char *key, size_t length) {
    enum { SHORT_KEY_BYTES = 32, PUNCTUATION_BYTES = 4 };
    const size_t before = out->length;
    char *at = buffer_extend(out, SHORT_KEY_BYTES + PUNCTUATION_BYTES + length);
    if (before && at[-1] != '{' && at[-1] != '[' && at[-1] != ':') *at++ = ',';
    if (key) {
        *at++ = '"';
        for (const char *end = at + SHORT_KEY_BYTES; *key && at < end;) *at++ = *key++;
        if (*key) {
            out->length = (size_t)(at - out->bytes);
            buffer_add_text(out, key);
            at = buffer_extend(out, PUNCTUATION_BYTES + length);
        }
        *at++ = '"';
        *at++ = ':';
    }
    out->length = (size_t)(at - out->bytes) + length;
    return at;
}

void write_object(struct buffer *out, const char *key) {
    *begin(out, key, 1) = '{';
}

void write_object_end(struct buffer *out) {
    buffer_add_char(out, '}');
}

void write_array(struct buffer *out, const char *key) {
    *begin(out, key, 1) = '[';
}

void write_array_end(struct buffer *out) {
    buffer_add_char(out, ']');
}

static bool is_plain(char character) {
    return character >= ' ' && character < 0x7f && character != '"' && character != '\\';
}

void write_text(struct buffer *out, const char *key, const char *text) {
    size_t plain = 0;
    while (is_plain(text[plain])) plain++;
    char *at = begin(out, key, 1 + plain);
    *at = '"';
    memcpy(at + 1, text, plain);
    text += plain;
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
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; value >= 100; value /= 100) memcpy(end -= 2, pairs + value % 100 * 2, 2);
    *--end = pairs[value * 2 + 1];
    if (value >= 10) *--end = pairs[value * 2];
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
    write_raw(out, key, text_span(format_number(text, number)));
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
    write_raw(out, key, text_span(value ? "true" : "false"));
}

void write_null(struct buffer *out, const char *key) {
    write_raw(out, key, text_span("null"));
}

void write_raw(struct buffer *out, const char *key, struct span json) {
    char *at = begin(out, key, json.length);
    if (json.length) memcpy(at, json.bytes, json.length);
}
