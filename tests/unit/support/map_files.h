/* Maps in a folder of the test's own, which goes when the test ends. Write ' for ". */
#pragma once

#include "content/maps/solids.h"
#include "tests/unit/support/suite.h"

/* The starts of maps that are 2 by 2 tiles, each 16 pixels wide and 8 high. */
#define TMX_START \
    "<map orientation='orthogonal' width='2' height='2' tilewidth='16' tileheight='8'>\n"
#define JSON_START "{'orientation':'orthogonal','width':2,'height':2,'tilewidth':16,'tileheight':8,"
#define TMX_DATA(attributes, data) \
    TMX_START "<layer name='walls'><data " attributes ">" data "</data></layer></map>"

/* `name` may begin with "parts/". */
void given_a_file(const char *name, const char *text);
/* Both results last until the test ends. */
const struct map *try_map(const char *text, struct problems *problems);
const struct map *given_a_map(const char *text);
/* With that layer solid. */
const struct terrain *given_terrain_of(const struct map *map, const char *layer);

#define assert_point(value, expected_x, expected_y) \
    do { \
        const struct point found_ = (value); \
        require(point_distance(found_, (struct point){expected_x, expected_y}) < 1e-9, \
                "%s is (%.12g, %.12g)", #value, found_.x, found_.y); \
    } while (0)
