#include "tests/fuzz/mutate.h"

#include <ctype.h>

#include "base/array.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "tests/fuzz/target.h"
#include "tests/unit/support/spots.h"

enum { TEXT_GROWTH_BYTES = 32, MATCH_TRIES = 200 };

static const char *const odd_numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "0.5",
                                          "0.001",
                                          "1e-9",
                                          "5e-324",
                                          "-0.0",
                                          "64",
                                          "65",
                                          "257",
                                          "1000",
                                          "65536",
                                          "1e9",
                                          "2147483647",
                                          "2147483648",
                                          "1e15",
                                          "1e19",
                                          "1e308",
                                          "-1e308",
                                          "-2147483649",
                                          "4294967295",
                                          "4294967296",
                                          "9007199254740991",
                                          "9007199254740993",
                                          "9223372036854775807",
                                          "-9223372036854775808"};
static const char *const odd_values[] = {"null", "true", "false",     "\"\"",      "[]",
                                         "{}",   "[[]]", "\"1 / 0\"", "[1e9,-1e9]"};

#define ANY_OF(random, array) ((array)[random_below((random), COUNT_OF(array))])

struct mutation {
    struct random *random;
    byte_mutator *mutate_bytes;
};

static bool ends_line(char character) {
    return character == '\n' || character == FILE_SEPARATOR;
}

/* Longer lines are likelier. */
static struct span any_line(struct span text, struct random *random) {
    size_t start = random_below(random, text.length);
    size_t end = start;
    while (start && !ends_line(text.bytes[start - 1])) start--;
    while (end < text.length && !ends_line(text.bytes[end])) end++;
    return (struct span){text.bytes + start, end - start};
}

static void add_mutated_bytes(const struct mutation *mutation, struct span text,
                              struct buffer *out) {
    uint8_t *bytes = memory_new(text.length + TEXT_GROWTH_BYTES, 1);
    memcpy(bytes, text.bytes, text.length);
    buffer_add(out, bytes,
               mutation->mutate_bytes(bytes, text.length, text.length + TEXT_GROWTH_BYTES));
    free(bytes);
}

/* NULL if the result is not UTF-8. */
static json_t *mutated_text(const struct mutation *mutation, const char *text) {
    struct buffer changed = {0};
    const size_t digits = strspn(text, "0123456789");
    if (digits && !text[digits] && random_below(mutation->random, 2))
        buffer_add_text(&changed, ANY_OF(mutation->random, odd_numbers));
    else add_mutated_bytes(mutation, text_span(text), &changed);
    json_t *value = json_string(buffer_text(&changed));
    buffer_free(&changed);
    return value;
}

static json_t *nearby_value(const struct mutation *mutation, const json_t *old) {
    struct random *random = mutation->random;
    if (json_is_string(old) && random_below(random, 4))
        return mutated_text(mutation, json_string_value(old));
    if (json_is_integer(old) && random_below(random, 4) == 0)
        return json_integer(
            (json_int_t)((uint64_t)json_integer_value(old) + random_below(random, 9) - 4));
    const bool wants_number = random_below(random, 8) < (json_is_number(old) ? 7 : 3);
    return json_loads(wants_number ? ANY_OF(random, odd_numbers) : ANY_OF(random, odd_values),
                      JSON_DECODE_ANY, NULL);
}

/* If there is one, a spot with the same key, whose value is likely to fit. */
static struct spot any_like(const struct spots *spots, struct spot like, struct random *random) {
    struct spot spot = {0};
    for (int tries = 0; tries < MATCH_TRIES; tries++) {
        spot = spots->at[random_below(random, spots->count)];
        if (like.key ? spot.key && text_equal(spot.key, like.key)
                     : !spot.key && json_typeof(spot.value) == json_typeof(like.value))
            break;
    }
    return spot;
}

static void put(struct spot at, json_t *value) {
    if (at.key) json_object_set_new(at.parent, at.key, value);
    else json_array_set_new(at.parent, at.index, value);
}

/* Gives the spot a new neighbour: one that its like has. */
static void graft_beside(struct spot at, struct spot like, struct random *random) {
    if (!at.key || !like.key) {
        json_array_insert_new(at.parent, at.index, json_deep_copy(like.value));
        return;
    }
    void *member = json_object_iter(like.parent);
    for (uint64_t skips = random_below(random, json_object_size(like.parent)); skips; skips--)
        member = json_object_iter_next(like.parent, member);
    json_object_set_new(at.parent, json_object_iter_key(member),
                        json_deep_copy(json_object_iter_value(member)));
}

static void change_spot(const struct mutation *mutation, struct spot at,
                        const struct spots *donors) {
    struct random *random = mutation->random;
    const uint64_t draw = random_below(random, 16);
    if (draw < 6) {
        put(at, nearby_value(mutation, at.value));
    } else if (draw < 8) {
        put(at, json_deep_copy(any_like(donors, at, random).value));
    } else if (draw < 11) {
        graft_beside(at, any_like(donors, at, random), random);
    } else if (draw < 12) {
        const struct spot any = donors->at[random_below(random, donors->count)];
        put(at,
            any.key && random_below(random, 2) ? json_string(any.key) : json_deep_copy(any.value));
    } else if (draw < 13 && at.key) {
        json_t *key = mutated_text(mutation, at.key);
        if (key) json_object_set_new(at.parent, json_string_value(key), json_deep_copy(at.value));
        json_decref(key);
    } else if (at.key) {
        json_object_del(at.parent, at.key);
    } else {
        json_array_remove(at.parent, at.index);
    }
}

static bool change_json(const struct mutation *mutation, struct span line, struct span donor_line,
                        struct buffer *out) {
    json_t *root = json_loadb(line.bytes, line.length, 0, NULL);
    json_t *donor = root ? json_loadb(donor_line.bytes, donor_line.length, 0, NULL) : NULL;
    struct spots spots = {0};
    struct spots donors = {0};
    find_spots(root, &spots);
    find_spots(donor, &donors);
    char *text = NULL;
    if (spots.count) {
        change_spot(mutation, spots.at[random_below(mutation->random, spots.count)],
                    donors.count ? &donors : &spots);
        text = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(15));
    }
    const bool changed = text != NULL;
    if (changed) buffer_add_text(out, text);
    free(text);
    array_free(&spots);
    array_free(&donors);
    json_decref(root);
    json_decref(donor);
    return changed;
}

/* From a place at random: the next run of digits, or the next text in quotes. */
static bool change_token(const struct mutation *mutation, struct span line, struct buffer *out) {
    const char *end = line.bytes + line.length;
    const char *start = line.bytes + random_below(mutation->random, line.length);
    while (start < end && *start != '"' && !isdigit((unsigned char)*start)) start++;
    if (start == end) return false;
    const bool is_quoted = *start == '"' && !(start + 1 < end && isdigit((unsigned char)start[1]));
    start += *start == '"';
    const char *stop = start;
    while (stop < end && (is_quoted ? *stop != '"' : isdigit((unsigned char)*stop))) stop++;
    buffer_add(out, line.bytes, (size_t)(start - line.bytes));
    if (is_quoted) add_mutated_bytes(mutation, (struct span){start, (size_t)(stop - start)}, out);
    else buffer_add_text(out, ANY_OF(mutation->random, odd_numbers));
    buffer_add(out, stop, (size_t)(end - stop));
    return true;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static struct span any_word(struct span line, struct random *random) {
    size_t start = random_below(random, line.length);
    size_t end = start;
    while (start && is_in_word(line.bytes[start - 1])) start--;
    while (end < line.length && is_in_word(line.bytes[end])) end++;
    return (struct span){line.bytes + start, end - start};
}

/* Puts one of the donor's words, or all of it, in the place of a word. */
static void change_word(struct random *random, struct span line, struct span donor_line,
                        struct buffer *out) {
    const struct span word = any_word(line, random);
    const struct span other = random_below(random, 2) ? any_word(donor_line, random) : donor_line;
    const char *end = word.bytes + word.length;
    buffer_add(out, line.bytes, (size_t)(word.bytes - line.bytes));
    buffer_add(out, other.bytes, other.length);
    buffer_add(out, end, (size_t)(line.bytes + line.length - end));
}

bool mutate(struct span input, struct span donor, struct random *random, byte_mutator *mutate_bytes,
            struct buffer *out) {
    if (!input.length || !donor.length) return false;
    const struct mutation mutation = {random, mutate_bytes};
    const struct span line = any_line(input, random);
    const struct span donor_line = any_line(donor, random);
    const char *end = line.bytes + line.length;
    const char *input_end = input.bytes + input.length;
    if (!line.length) return false;
    buffer_add(out, input.bytes, (size_t)(line.bytes - input.bytes));
    const bool is_one_of_many = end < input_end && *end == '\n';
    const uint64_t draw = is_one_of_many ? random_below(random, 5) : UINT64_MAX;
    if (draw == 0) {
        end++; /* the line is dropped */
    } else if (draw == 1) {
        buffer_add(out, donor_line.bytes, donor_line.length);
        buffer_add_char(out, '\n');
        end = line.bytes;
    } else if (!change_json(&mutation, line, donor_line, out) &&
               !(random_below(random, 2) && change_token(&mutation, line, out))) {
        change_word(random, line, donor_line, out);
    }
    buffer_add(out, end, (size_t)(input_end - end));
    return true;
}
