#include "base/encoding.h"

#include <iconv.h>
#include <stdint.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'

/* With no mark, the zero byte of a first character that is ASCII gives UTF-16 away. */
static const char *wide_encoding(const char *bytes, size_t length) {
    if (length >= 4 && memcmp(bytes, "\xff\xfe\0\0", 4) == 0) return "UTF-32LE";
    if (length >= 4 && memcmp(bytes, "\0\0\xfe\xff", 4) == 0) return "UTF-32BE";
    if (length < 2) return NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])) return "UTF-16LE";
    if (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])) return "UTF-16BE";
    return NULL;
}

static bool convert(struct buffer *text, size_t start, const char *from) {
    iconv_t converter = iconv_open("UTF-8", from);
    if ((intptr_t)converter == -1) return false;
    struct buffer narrow = {0};
    char *in = text->bytes + start;
    size_t in_left = text->length - start;
    size_t out_left = in_left / 2 * 3 + 1;
    char *out = buffer_extend(&narrow, out_left);
    const bool ok = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    text->length = start;
    buffer_add(text, narrow.bytes, narrow.length - out_left);
    buffer_free(&narrow);
    iconv_close(converter);
    return ok;
}

bool encoding_normalize(struct buffer *text, size_t start) {
    const size_t mark = sizeof BYTE_ORDER_MARK - 1;
    const char *wide = wide_encoding(buffer_text(text) + start, text->length - start);
    if (wide && !convert(text, start, wide)) return false;
    char *out = buffer_text(text) + start;
    if (strlen(out) != text->length - start) return false;
    const char *in = out;
    while (strncmp(in, BYTE_ORDER_MARK, mark) == 0) in += mark;
    while (*in) {
        const size_t plain = strcspn(in, "\r");
        if (out != in) memmove(out, in, plain);
        out += plain;
        in += plain;
        if (!*in) break;
        in += in[1] == '\n' ? 2 : 1;
        *out++ = '\n';
    }
    text->length = (size_t)(out - text->bytes);
    if (text->length > start && out[-1] == DOS_END_OF_FILE) text->length--;
    buffer_text(text);
    return true;
}
