/* A place in a zone, in the game's units. */
#pragma once

#include <math.h>

#include "base/json_reader.h"
#include "base/json_writer.h"

struct point {
    double x, y;
};

static inline double point_distance(struct point a, struct point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

#define RADIANS_PER_DEGREE (M_PI / 180)

/* In radians, from the x axis towards the y axis; `otherwise` if the two are one point. */
static inline double point_bearing(struct point from, struct point to, double otherwise) {
    return from.x == to.x && from.y == to.y ? otherwise : atan2(to.y - from.y, to.x - from.x);
}

static inline struct point point_along(struct point from, double bearing, double distance) {
    return (struct point){from.x + cos(bearing) * distance, from.y + sin(bearing) * distance};
}

/* False unless `value` is [x, y]. */
static inline bool read_point(const json_t *value, struct point *point) {
    const json_t *x = json_array_get(value, 0);
    const json_t *y = json_array_get(value, 1);
    if (json_array_size(value) != 2 || !json_is_number(x) || !json_is_number(y)) return false;
    *point = (struct point){json_number_value(x), json_number_value(y)};
    return true;
}

static inline void write_point(struct buffer *out, const char *key, struct point point) {
    write_array(out, key);
    write_number(out, NULL, point.x);
    write_number(out, NULL, point.y);
    write_array_end(out);
}
