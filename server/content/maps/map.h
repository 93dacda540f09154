/* A map from Tiled, in JSON or TMX. One tile is one unit, on each axis, and y grows downwards.
 *
 * Places are Tiled's own, divided by the tile size, so an infinite map may have negative ones.
 * Hidden layers and objects count like any other. No text here is NULL. */
#pragma once

#include "base/point.h"
#include "content/problems.h"

enum {
    MAP_SIDE_MAX = 4096,      /* tiles */
    MAP_CELLS_MAX = 1 << 25,  /* in all tile layers together */
    MAP_BYTES_MAX = 32 << 20, /* of a map with its tilesets and templates */
    MAP_LAYERS_MAX = 1024,
    MAP_TILESETS_MAX = 1024,
    MAP_OBJECTS_MAX = 100000,
    MAP_PARTS_MAX = 1 << 22,  /* points and properties, with those that are inherited */
    MAP_PROPERTIES_MAX = 256, /* of one thing */
    MAP_NAME_BYTES_MAX = 512, /* of a layer's path or a property's name */
    MAP_DEPTH_MAX = 64,       /* of XML elements */
    MAP_ELLIPSE_POINTS = 24,
};

enum map_value { MAP_TEXT, MAP_NUMBER, MAP_BOOLEAN };

/* Colours and files are text, and a reference to an object is its id. A member of a class is named
 * "property.member", and is there only if it was changed. Lists are left out. */
struct map_property {
    const char *name;
    enum map_value kind;
    const char *text; /* "" unless it is text */
    double number;    /* 1 or 0 for a boolean */
};

struct map_properties {
    const struct map_property *at;
    uint32_t count;
};

/* Rectangles, ellipses, capsules, text and tile objects are polygons, or points if they have no
 * size. */
enum map_shape_kind { MAP_POINT, MAP_POLYGON, MAP_POLYLINE };

struct map_shape {
    enum map_shape_kind kind;
    struct point *at;
    uint32_t count;
};

struct map_shapes {
    const struct map_shape *at;
    uint32_t count;
};

/* What a tileset says of one tile. Unlike all else here, it is measured in pixels. */
struct map_tile {
    const char *class_name;
    struct map_properties properties;
    struct map_shapes shapes; /* for collision, from the image's top left */
    struct point size;        /* of the image */
};

struct map_tileset {
    uint32_t first_id;
    const struct tileset *tiles;
};

enum { MAP_FLIP_DIAGONAL = 2, MAP_FLIP_VERTICAL = 4, MAP_FLIP_HORIZONTAL = 8 };

enum map_layer_kind { MAP_TILE_LAYER, MAP_OBJECT_LAYER };

struct map_layer {
    enum map_layer_kind kind;
    const char *name, *class_name;
    const char *path; /* "group/inner group/name" */
    struct map_properties properties;
    struct point offset; /* where its first tile lies. Objects have it applied. */
    /* For a tile layer: width x height of the map, row by row. An id of 0 is no tile. */
    const uint32_t *tiles;
    const uint8_t *flips;
};

/* What it does not say itself comes from its template, and then from its tile. */
struct map_object {
    uint32_t id;
    const char *name, *class_name;
    const struct map_layer *layer;
    unsigned line; /* 0 in JSON */
    struct map_shape shape;
    struct map_shapes collision; /* those of its tile, if that has any; or else `shape` */
    struct point centre;         /* of the box round the shape, before it was rotated */
    double rotation_degrees;     /* clockwise; the shapes have it applied */
    struct map_properties properties;
};

struct map {
    const char *file, *class_name;
    uint32_t width, height;
    struct point tile_pixels;
    struct point origin; /* the top left corner: whole tiles, and never above 0 */
    struct map_properties properties;
    LIST(const struct map_layer *) layers; /* bottom first, without groups and images */
    LIST(const struct map_object) objects;
    LIST(const struct map_tileset) tilesets;
    uint64_t hash; /* of the contents of every file that was read */
};

/* The map lasts as long as `arena`. NULL, with one problem added, if it cannot be read. */
const struct map *map_load(struct arena *arena, const char *file, struct problems *problems);

/* NULL when absent. */
const struct map_property *map_property(struct map_properties properties, const char *name);
/* NULL if its tileset says nothing of it. */
const struct map_tile *map_tile(const struct map *map, uint32_t id);
