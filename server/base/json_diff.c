#include "base/json_diff.h"

#include <stdbool.h>
#include <string.h>

#include "base/array.h"

struct member {
    struct span key, value; /* the key with its quotes and its colon */
    bool is_matched;
};

typedef ARRAY(struct member) members;

/* To the first `stop` that is in no text, list or object; or to the end. */
static const char *skip_to(const char *at, const char *end, char stop) {
    for (int depth = 0; at < end && (depth || *at != stop); at++) {
        if (*at == '"') {
            for (at++; *at != '"'; at++) at += *at == '\\';
        } else {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        }
    }
    return at;
}

static members split(struct span text) {
    members found = {0};
    for (size_t done = 0; done < text.length;) {
        const char *key = text.bytes + done;
        const char *value = skip_to(key, text.bytes + text.length, ':') + 1;
        const char *end = skip_to(value, text.bytes + text.length, ',');
        array_push(&found,
                   (struct member){{key, (size_t)(value - key)}, {value, (size_t)(end - value)}});
        done = (size_t)(end - text.bytes) + 1;
    }
    return found;
}

static bool are_equal(struct span a, struct span b) {
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

/* The two are mostly in one order, so the search starts where the last one ended. */
static struct member *find(const members *all, struct span key, uint32_t *next) {
    for (uint32_t i = 0; i < all->count; i++) {
        const uint32_t at = (*next + i) % all->count;
        if (!are_equal(all->at[at].key, key)) continue;
        *next = at + 1;
        return &all->at[at];
    }
    return NULL;
}

static void add_key(struct buffer *out, struct span key) {
    if (out->length && out->bytes[out->length - 1] != '{') buffer_add_char(out, ',');
    buffer_add(out, key.bytes, key.length);
}

static struct span inside(struct span object) {
    return (struct span){object.bytes + 1, object.length - 2};
}

static void add_change(struct buffer *out, const struct member *before,
                       const struct member *after) {
    const size_t start = out->length;
    add_key(out, after->key);
    if (!before || before->value.bytes[0] != '{' || after->value.bytes[0] != '{') {
        buffer_add(out, after->value.bytes, after->value.length);
        return;
    }
    buffer_add_char(out, '{');
    const size_t empty = out->length;
    json_diff_members(out, inside(before->value), inside(after->value));
    if (out->length == empty) out->length = start;
    else buffer_add_char(out, '}');
}

void json_diff_members(struct buffer *out, struct span before, struct span after) {
    if (are_equal(before, after)) return;
    members old = split(before);
    members fresh = split(after);
    uint32_t next = 0;
    EACH (member, &fresh) {
        struct member *was = find(&old, member->key, &next);
        if (was) was->is_matched = true;
        if (!was || !are_equal(was->value, member->value)) add_change(out, was, member);
    }
    EACH (member, &old) {
        if (member->is_matched) continue;
        add_key(out, member->key);
        buffer_add_text(out, "null");
    }
    array_free(&old);
    array_free(&fresh);
}
