/* What the project needs on top of jansson. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

/* Parses into `arena`, which is much cheaper than the heap. The result is read-only and must not be
 * decref'd: it ends with the arena. NULL, with `problem` filled, if the text is not JSON or repeats
 * a key. */
const json_t *read_json(struct arena *arena, struct span text, json_error_t *problem);

/* NULL unless `object` is an object, with a string at `key`. Either may be NULL. */
static inline const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* True for 3 and 3.0 alike. */
bool read_whole_number(const json_t *value, int64_t *whole);

/* "a number", "a list"... for messages. */
const char *describe_json_type(const json_t *value);

/* Writes `value` with sorted keys and plain numbers, so that equal values give equal text. */
void write_canonical(struct buffer *out, const char *key, const json_t *value);

/* Applies a JSON Merge Patch (RFC 7396) to the object `target`, sharing nothing with `patch`. */
void merge_patch(json_t *target, const json_t *patch);

/* json_object_foreach, for an object that must not change. */
#define EACH_MEMBER(object, key, value) json_object_foreach((json_t *)(object), key, value)

/* The same for equal values, whatever the order of their members. */
uint64_t json_fingerprint(const json_t *value);
