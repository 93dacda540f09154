/* Checked values out of a map's files. */
#include <inttypes.h>
#include <stdarg.h>

#include "base/text.h"
#include "content/maps/reading.h"

unsigned part_line(struct part part) {
    return (unsigned)json_integer_value(json_object_get(part.json, LINE_KEY));
}

void part_report(struct reading *reading, struct part part, const char *format, ...) {
    if (reading->failed) return;
    reading->failed = true;
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0) abort();
    va_end(arguments);
    struct buffer path = {0};
    if (reading->layer) buffer_format(&path, "layer '%s'", reading->layer);
    if (reading->layer && reading->object) buffer_format(&path, ", object %u", reading->object);
    const unsigned line = part_line(part);
    problems_add(reading->problems,
                 (struct problem){part.file, line, line > 0, buffer_text(&path), message});
    buffer_free(&path);
    free(message);
}

bool read_loose_number(const json_t *value, double *number) {
    *number = json_number_value(value);
    const char *text = json_string_value(value);
    if (!text) return json_is_number(value);
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

const char *part_text(struct reading *reading, struct part part, const char *key) {
    const json_t *value = json_object_get(part.json, key);
    if (json_is_string(value)) return json_string_value(value);
    if (value && !json_is_null(value))
        part_report(reading, part, "'%s' must be text, not %s", key, describe_json_type(value));
    return "";
}

bool part_flag(struct reading *reading, struct part part, const char *key) {
    const json_t *value = json_object_get(part.json, key);
    if (!value || json_is_boolean(value)) return json_is_true(value);
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    if (text_equal(text, "true") || text_equal(text, "false")) return *text == 't';
    double number = 0;
    if (!read_loose_number(value, &number) || (number != 0 && number != 1))
        part_report(reading, part, "'%s' must be true or false", key);
    return number == 1;
}

double part_number(struct reading *reading, struct part part, const char *key, double otherwise) {
    const json_t *value = json_object_get(part.json, key);
    double number = 0;
    if (!value) return otherwise;
    if (read_loose_number(value, &number) && fabs(number) <= PIXELS_MAX) return number;
    part_report(reading, part, "'%s' must be a number from %.0f to %.0f", key, -PIXELS_MAX,
                PIXELS_MAX);
    return otherwise;
}

struct point part_point(struct reading *reading, struct part part, const char *x, const char *y) {
    const double first = part_number(reading, part, x, 0);
    return (struct point){first, part_number(reading, part, y, 0)};
}

int64_t part_whole(struct reading *reading, struct part part, const char *key, int64_t low,
                   int64_t high) {
    double number = 0;
    if (!part_has(part, key)) part_report(reading, part, "'%s' is missing", key);
    else if (!read_loose_number(json_object_get(part.json, key), &number) ||
             number != floor(number))
        part_report(reading, part, "'%s' must be a whole number", key);
    else if (number < (double)low || number > (double)high)
        part_report(reading, part, "'%s' is %.15g, outside the limits of %" PRId64 " to %" PRId64,
                    key, number, low, high);
    else return (int64_t)number;
    return low;
}

bool part_item(struct reading *reading, struct part part, const char *key, size_t index,
               struct part *item) {
    const json_t *list = json_object_get(part.json, key);
    *item = part_inside(part, json_array_get(list, index));
    if ((list && !json_is_array(list)) || (item->json && !json_is_object(item->json)))
        part_report(reading, part, "'%s' must be a list of objects", key);
    return item->json && !reading->failed;
}

const char *part_class(struct reading *reading, struct part part) {
    const char *name = part_text(reading, part, "class");
    return *name ? name : part_text(reading, part, "type");
}

bool part_spend(struct reading *reading, struct part part, size_t count) {
    reading->parts += count;
    if (reading->parts > MAP_PARTS_MAX)
        part_report(reading, part, "the map is over the limit of %d points and properties",
                    MAP_PARTS_MAX);
    return !reading->failed;
}

const char *part_keep(struct reading *reading, struct part part, const char *text) {
    /* Many objects may inherit one long text, so its copies are counted too. */
    if (!*text || !part_spend(reading, part, strlen(text) / sizeof(struct point))) return "";
    return arena_copy_text(reading->arena, text);
}
