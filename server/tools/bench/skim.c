#include "tools/bench/skim.h"

/* Both take and return an offset, which is `length` if the end is missing. */
static size_t closing_quote(struct span text, size_t at) {
    for (at++; at < text.length && text.bytes[at] != '"'; at++) at += text.bytes[at] == '\\';
    return at < text.length ? at : text.length;
}

static size_t end_of_value(struct span text, size_t at) {
    for (size_t depth = 0; at < text.length; at++) {
        const char byte = text.bytes[at];
        if (byte == '"') at = closing_quote(text, at);
        else if (byte == '{' || byte == '[') depth++;
        else if (!depth && (byte == ',' || byte == '}')) return at;
        else if (byte == '}' || byte == ']') depth--;
    }
    return text.length;
}

struct skim skim_start(struct span object) {
    if (object.length < 2 || *object.bytes != '{') return (struct skim){.is_broken = true};
    return (struct skim){
        .rest = {object.bytes + 1, object.bytes[1] == '}' ? 0 : object.length - 1}};
}

/* questd writes no white space. */
bool skim_next(struct skim *skim) {
    const struct span rest = skim->rest;
    if (!rest.length) return false;
    const size_t quote = closing_quote(rest, 0);
    const size_t end = end_of_value(rest, quote + 2);
    skim->is_broken = *rest.bytes != '"' || end == rest.length || rest.bytes[quote + 1] != ':' ||
                      (rest.bytes[end] == '}') != (end + 1 == rest.length);
    if (skim->is_broken) return false;
    skim->key = (struct span){rest.bytes + 1, quote - 1};
    skim->value = (struct span){rest.bytes + quote + 2, end - quote - 2};
    skim->rest = (struct span){rest.bytes + end + 1, rest.length - end - 1};
    return true;
}

struct span skim_find(struct span object, const char *key) {
    for (struct skim skim = skim_start(object); skim_next(&skim);) {
        if (span_is(skim.key, key)) return skim.value;
    }
    return (struct span){0};
}

struct span skim_text(struct span value) {
    if (value.length < 2 || *value.bytes != '"') return (struct span){0};
    return (struct span){value.bytes + 1, value.length - 2};
}
