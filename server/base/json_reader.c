#include "base/json_reader.h"

#include <math.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/json_plain.h"
#include "base/json_writer.h"
#include "base/text.h"

/* jansson's allocator is global and takes no context, so the arena in use is per thread. */
static _Thread_local struct arena *parsing_into;

static void *allocate(size_t size) {
    return parsing_into ? arena_new(parsing_into, 1, size) : memory_resize(NULL, size);
}

static void release(void *block) {
    if (!parsing_into) free(block);
}

__attribute__((constructor)) static void install_allocator(void) {
    json_set_alloc_funcs(allocate, release);
}

const json_t *read_json(struct arena *arena, struct span text, json_error_t *problem) {
    parsing_into = arena;
    if (!text.bytes) text.bytes = "";
    const json_t *value = read_plain_json(text);
    if (!value)
        value =
            json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, problem);
    parsing_into = NULL;
    return value;
}

bool read_whole_number(const json_t *value, int64_t *whole) {
    if (json_is_integer(value)) {
        *whole = json_integer_value(value);
        return true;
    }
    const double real = json_real_value(value);
    if (!json_is_real(value) || real != floor(real) || fabs(real) >= 0x1p63) return false;
    *whole = (int64_t)real;
    return true;
}

const char *describe_json_type(const json_t *value) {
    if (json_is_object(value)) return "an object";
    if (json_is_array(value)) return "a list";
    if (json_is_string(value)) return "text";
    if (json_is_number(value)) return "a number";
    if (json_is_boolean(value)) return json_is_true(value) ? "true" : "false";
    return "null";
}

static void write_sorted_members(struct buffer *out, const json_t *object) {
    ARRAY(const char *) keys = {0};
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (object, key, member) array_push(&keys, key);
    array_sort(&keys, text_compare_pointers);
    EACH (sorted, &keys) {
        write_text(out, NULL, *sorted);
        buffer_add_char(out, ':');
        write_canonical(out, NULL, json_object_get(object, *sorted));
    }
    array_free(&keys);
}

void write_canonical(struct buffer *out, const char *key, const json_t *value) {
    int64_t whole = 0;
    if (json_is_object(value)) {
        write_object(out, key);
        write_sorted_members(out, value);
        write_object_end(out);
    } else if (json_is_array(value)) {
        write_array(out, key);
        for (size_t i = 0; i < json_array_size(value); i++)
            write_canonical(out, NULL, json_array_get(value, i));
        write_array_end(out);
    } else if (read_whole_number(value, &whole)) {
        write_integer(out, key, whole);
    } else if (json_is_real(value)) {
        write_number(out, key, json_real_value(value));
    } else if (json_is_string(value)) {
        write_text(out, key, json_string_value(value));
    } else if (json_is_boolean(value)) {
        write_bool(out, key, json_is_true(value));
    } else {
        write_null(out, key);
    }
}

void merge_patch(json_t *target, const json_t *patch) {
    const char *key = NULL;
    const json_t *value = NULL;
    EACH_MEMBER (patch, key, value) {
        if (json_is_null(value)) {
            json_object_del(target, key);
        } else if (json_is_object(value)) {
            if (!json_is_object(json_object_get(target, key)))
                json_object_set_new(target, key, json_object());
            merge_patch(json_object_get(target, key), value);
        } else {
            json_object_set_new(target, key, json_deep_copy(value));
        }
    }
}

uint64_t json_fingerprint(const json_t *value) {
    uint64_t hash = json_is_number(value) || !value ? 0 : (uint64_t)json_typeof(value) + 1;
    const char *key = NULL;
    const json_t *member = NULL;
    const double number = json_number_value(value);
    if (json_is_string(value))
        return hash_bytes(HASH_START, json_string_value(value), json_string_length(value));
    if (json_is_number(value)) return hash_bytes(HASH_START, &number, sizeof number);
    for (size_t i = 0; i < json_array_size(value); i++)
        hash = hash_scramble(hash + json_fingerprint(json_array_get(value, i)));
    EACH_MEMBER (value, key, member)
        hash += hash_scramble(hash_bytes(json_fingerprint(member), key, strlen(key)));
    return hash;
}
