#include <float.h>
#include <math.h>

#include "base/text.h"
#include "tests/unit/support/fixtures.h"

enum { SAMPLES = 10000 };

START_TEST(a_number_is_written_with_the_fewest_digits) {
    static const struct {
        double number;
        const char *text;
    } examples[] = {{0, "0"},         {-0.0, "0"},
                    {100, "100"},     {131.04, "131.04"},
                    {-0.05, "-0.05"}, {0.000001, "0.000001"},
                    {NAN, "0"},       {0.1 + 0.2, "0.30000000000000004"},
                    {INFINITY, "0"},  {9007199254740991.0, "9007199254740991"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        char text[NUMBER_TEXT_BYTES];
        ck_assert_str_eq(format_number(text, examples[i].number), examples[i].text);
    }
}
END_TEST

START_TEST(any_number_reads_back_as_itself) {
    struct random random = {SEED};
    for (int i = 0; i < SAMPLES; i++) {
        const double whole = (double)random_below(&random, UINT64_C(1) << (i % 54U));
        const double number = (i % 3 ? whole : -whole) / pow(10, (double)random_below(&random, 12));
        char text[NUMBER_TEXT_BYTES];
        const char *written = format_number(text, number);
        json_t *read = json_loads(written, JSON_DECODE_ANY, NULL);
        require_for_seed(SEED, read && json_number_value(read) == number, "%.17g was written as %s",
                         number, written);
        json_decref(read);
    }
}
END_TEST

START_TEST(a_number_with_all_its_digits_is_written_as_printf_would) {
    struct random random = {SEED};
    for (int i = 0; i < SAMPLES; i++) {
        /* Anywhere from 2^-9 to 2^32, and the neighbours of powers of two and of ten. */
        double number = ldexp(1 + random_fraction(&random), i % 41 - 9);
        if (i % 5 == 0) number = i % 2 ? ldexp(1, i % 41 - 9) : pow(10, i % 13 - 2);
        for (uint64_t steps = random_below(&random, 3); steps--;)
            number = nextafter(number, i % 3 ? INFINITY : 0);
        char expected[DBL_MAX_10_EXP + NUMBER_TEXT_BYTES];
        int digits = 15;
        do snprintf(expected, sizeof expected, "%.*g", digits++, -number);
        while (strtod(expected, NULL) != -number);
        char text[NUMBER_TEXT_BYTES];
        const char *written = format_number(text, -number);
        require_for_seed(SEED, strcmp(written, expected) == 0, "%s was written as %s", expected,
                         written);
    }
}
END_TEST

START_TEST(the_writer_places_commas_and_spells_extremes) {
    struct buffer out = {0};
    write_object(&out, NULL);
    write_array(&out, "a");
    write_text(&out, NULL, "{");
    write_integer(&out, NULL, INT64_MIN);
    write_object(&out, NULL);
    write_object_end(&out);
    write_null(&out, NULL);
    write_array_end(&out);
    write_id(&out, "b", UINT64_MAX);
    write_text(&out, "c", "é\xff\"\n");
    write_object_end(&out);
    ck_assert_str_eq(buffer_text(&out),
                     "{\"a\":[\"{\",-9223372036854775808,{},null],"
                     "\"b\":\"18446744073709551615\",\"c\":\"é\\ufffd\\\"\\n\"}");
    buffer_free(&out);
}
END_TEST

/* jansson is the judge of what is UTF-8. */
START_TEST(any_bytes_are_written_as_valid_text_and_utf8_is_kept) {
    static const char bytes[] = "a\"\\\n\x01\x7f\x80\x8f\x90\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4\xf5";
    struct random random = {SEED};
    for (int i = 0; i < SAMPLES; i++) {
        char text[6] = {0};
        for (int at = i % 5; at >= 0; at--)
            text[at] = bytes[random_below(&random, sizeof bytes - 1)];
        struct buffer out = {0};
        write_text(&out, NULL, text);
        json_t *read = json_loads(buffer_text(&out), JSON_DECODE_ANY, NULL);
        json_t *valid = json_string(text);
        require_for_seed(SEED, read && (!valid || json_equal(read, valid)), "sample %d", i);
        require_for_seed(SEED, text_is_utf8(text_span(text)) == (valid != NULL), "sample %d", i);
        json_decref(valid);
        json_decref(read);
        buffer_free(&out);
    }
}
END_TEST

START_TEST(a_key_of_any_length_is_written_whole) {
    char key[200] = {0};
    for (size_t length = 0; length < sizeof key; length++) {
        memset(key, 'k', length);
        struct buffer out = {0};
        write_bool(&out, NULL, true);
        write_text(&out, key, key);
        char *expected = memory_format("true,\"%s\":\"%s\"", key, key);
        ck_assert_str_eq(buffer_text(&out), expected);
        free(expected);
        buffer_free(&out);
    }
}
END_TEST

/* Returns whether it is JSON. The dumps show the order of members, and the sign of a zero. */
static bool require_read_as_by_jansson(struct span text) {
    struct arena arena = {0};
    json_error_t problems[2];
    char *exact = memory_copy(text.bytes, text.length); /* so that reading past it is noticed */
    const json_t *read = read_json(&arena, (struct span){exact, text.length}, &problems[0]);
    json_t *expected =
        json_loadb(exact, text.length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problems[1]);
    char *dumps[] = {json_dumps(read, JSON_ENCODE_ANY), json_dumps(expected, JSON_ENCODE_ANY)};
    const bool is_json = expected != NULL;
    require(is_json ? read && text_equal(dumps[0], dumps[1])
                    : !read && text_equal(problems[0].text, problems[1].text),
            "%.*s was read as %s", (int)text.length, exact, read ? dumps[0] : "an error");
    free(dumps[0]);
    free(dumps[1]);
    json_decref(expected);
    free(exact);
    arena_free(&arena);
    return is_json;
}

START_TEST(damaged_text_is_read_or_refused_as_jansson_would) {
    static const char *const samples[] = {
        "{\"id\":1,\"op\":\"move\",\"to\":[-0.0,12.25],\"ip\":null}",
        " {\"a\" : [ true , false , { } , [ ] ] ,\t\"b\":\"\\né\",\"\":-0,\"é\":1}\r\n",
        "[999999999999999,9223372036854775807,0.12345678901234,1e2,10]",
        "[[[[[[[[[[[[[[[[{\"a\":0}]]]]]]]]]]]]]]]]"};
    static const char bytes[] = "{}[]:,\"\\ \n\f-+.019eEabd\x7f\x80\xc3\xed"; /* and a NUL */
    struct random random = {SEED};
    int sound = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ARRAY(char) text = {0};
        for (const char *at = samples[i % COUNT_OF(samples)]; *at; at++) array_push(&text, *at);
        for (uint64_t edits = random_below(&random, 3); edits--;) {
            const uint64_t at = random_below(&random, text.count);
            const uint64_t kind = random_below(&random, 7);
            if (kind < 4) array_remove(&text, at);
            if (kind > 1 && kind < 6)
                array_insert(&text, at, bytes[random_below(&random, sizeof bytes)]);
            if (kind == 6) text.count = (uint32_t)at + 1;
            if (!text.count) break;
        }
        sound += require_read_as_by_jansson((struct span){text.at, text.count});
        array_free(&text);
    }
    ck_assert(sound > SAMPLES / 3 && sound < SAMPLES * 2 / 3);
    ck_assert(!require_read_as_by_jansson(text_span("{\"a\":1,\"b\":2,\"a\":1}")));
}
END_TEST

START_TEST(a_decimal_is_read_as_the_nearest_number) {
    struct random random = {SEED};
    for (int i = 0; i < SAMPLES; i++) {
        char *text =
            memory_format("%.*f", i % 18, (random_fraction(&random) - 0.5) * pow(10, i % 17));
        ck_assert(require_read_as_by_jansson(text_span(text)));
        free(text);
    }
}
END_TEST

START_TEST(equal_values_have_one_canonical_text) {
    json_t *value = given_json("{'b': [3.0, 0.5, true], 'a': {'z': null, 'y': 1e2}}");
    char *text = json_as_text(value);
    ck_assert_str_eq(text, "{\"a\":{\"y\":100,\"z\":null},\"b\":[3,0.5,true]}");
    free(text);
    json_decref(value);
}
END_TEST

START_TEST(a_merge_patch_replaces_removes_and_descends) {
    static const char *const examples[][3] = {
        {"{'a': 1, 'b': 2}", "{'a': 3, 'c': 4}", "{'a': 3, 'b': 2, 'c': 4}"},
        {"{'a': 1, 'b': 2}", "{'a': null, 'c': null}", "{'b': 2}"},
        {"{'a': {'b': 1, 'c': 2}}", "{'a': {'b': null, 'd': 3}}", "{'a': {'c': 2, 'd': 3}}"},
        {"{'a': [1, 2]}", "{'a': [null]}", "{'a': [null]}"},
        {"{'a': 1}", "{'a': {'b': {'c': null}}}", "{'a': {'b': {}}}"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        json_t *target = given_json(examples[i][0]);
        json_t *patch = given_json(examples[i][1]);
        merge_patch(target, patch);
        json_decref(patch);
        assert_json(target, examples[i][2]);
        json_decref(target);
    }
}
END_TEST

Suite *json_suite(void) {
    return suite_of(
        "json",
        TESTS(a_number_is_written_with_the_fewest_digits,
              the_writer_places_commas_and_spells_extremes, a_key_of_any_length_is_written_whole,
              equal_values_have_one_canonical_text, a_merge_patch_replaces_removes_and_descends),
        TESTS(any_number_reads_back_as_itself, damaged_text_is_read_or_refused_as_jansson_would,
              a_decimal_is_read_as_the_nearest_number,
              a_number_with_all_its_digits_is_written_as_printf_would,
              any_bytes_are_written_as_valid_text_and_utf8_is_kept));
}
