/* What the files of this folder share while they read a map. TMX is first turned into the shape of
 * Tiled's JSON, so there is one reader, which takes numbers and points as text too.
 *
 * The first problem sets `failed`, and later ones are dropped. A getter then still returns a value
 * in its range, so callers check `failed` only before they loop or allocate. */
#pragma once

#include "base/name_map.h"
#include "content/maps/map.h"

/* Not a name that XML allows, so no attribute clashes with it. */
#define LINE_KEY "#line"
#define PIXELS_MAX 1e9
#define FLIPS_SHIFT 28U
#define TILE_ID_MASK ((1U << FLIPS_SHIFT) - 1)

struct tileset {
    const char *name, *image; /* as written, for clients */
    uint32_t columns, margin, spacing;
    struct point tile_size, offset; /* pixels */
    struct point anchor;            /* of a tile object, in shares of its size from the top left */
    bool fits_grid, keeps_aspect;
    LIST(struct numbered_tile {
        uint32_t id;
        struct map_tile tile;
    })
    tiles; /* by id */
};

/* An object in a file. */
struct part {
    const char *file;
    const json_t *json;
};

struct document {
    const char *file;
    json_t *root;
    const struct tileset *tileset; /* once it has been read as one */
};

struct reading {
    struct arena *arena, scratch;
    struct problems *problems;
    bool failed, is_infinite;
    struct map *map;
    const char *layer; /* the path of the one being read, for messages; or NULL */
    uint32_t object;   /* likewise */
    struct name_map documents_by_path;
    ARRAY(struct document *) documents;
    ARRAY(const struct map_layer *) layers;
    ARRAY(struct map_object) objects;
    size_t bytes, cells, parts;
};

static inline struct part part_inside(struct part outer, const json_t *json) {
    return (struct part){outer.file, json};
}

static inline struct part part_member(struct part outer, const char *key) {
    return part_inside(outer, json_object_get(outer.json, key));
}

static inline bool part_has(struct part part, const char *key) {
    return json_object_get(part.json, key) != NULL;
}

/* parts.c */
__attribute__((format(printf, 3, 4))) void part_report(struct reading *reading, struct part part,
                                                       const char *format, ...);
unsigned part_line(struct part part);
/* These three give "", false and `otherwise` for a key that is absent. */
const char *part_text(struct reading *reading, struct part part, const char *key);
bool part_flag(struct reading *reading, struct part part, const char *key);
double part_number(struct reading *reading, struct part part, const char *key, double otherwise);
struct point part_point(struct reading *reading, struct part part, const char *x, const char *y);
/* It must be there. */
int64_t part_whole(struct reading *reading, struct part part, const char *key, int64_t low,
                   int64_t high);
/* Sets `item` to the object at `index` of a list, which may be absent. False past its end, and
 * after a failure. */
bool part_item(struct reading *reading, struct part part, const char *key, size_t index,
               struct part *item);
/* Its `class`, or else its `type`. Ends with the reading. */
const char *part_class(struct reading *reading, struct part part);
/* Counts against MAP_PARTS_MAX. False after a failure. */
bool part_spend(struct reading *reading, struct part part, size_t count);
/* A copy that lasts as long as the map. */
const char *part_keep(struct reading *reading, struct part part, const char *text);
/* From a number, or from text that is one. */
bool read_loose_number(const json_t *value, double *number);

/* documents.c. `kind` is "map", "tileset" or "template". `name` is relative to the file of
 * `named_in`, whose `json` is NULL for the map itself. Each file is read once. NULL on failure. */
struct document *document_open(struct reading *reading, struct part named_in, const char *name,
                               const char *kind);
void documents_free(struct reading *reading);

/* tmx.c. NULL, with the line, column and text of `problem` filled, if it is not sound XML. */
json_t *tmx_parse(struct span text, json_error_t *problem);

/* tile_data.c. Fills `ids` from the `data` of a chunk, or of the layer itself. */
void tile_data_read(struct reading *reading, struct part layer, struct part chunk, uint32_t *ids,
                    size_t count);

/* properties.c. Those of `part`, on top of `inherited`. */
struct map_properties properties_read(struct reading *reading, struct part part,
                                      struct map_properties inherited);

/* tilesets.c. `entry` holds a tileset, or names its file. */
struct map_tileset tileset_read(struct reading *reading, struct part entry);
/* NULL if no tileset has an id that low. */
const struct map_tileset *tileset_of(const struct map *map, uint32_t id);
const struct map_tile *tileset_tile(const struct map_tileset *tileset, uint32_t id);

/* A pixel of the tile's image after its flips, in shares of the size from the top left. */
struct point tile_flip(const struct map_tile *tile, struct point pixel, uint32_t flips);

/* objects.c. In pixels from the origin of whatever holds it. Leaves `layer` unset, and `collision`
 * empty unless its tile gives one. */
struct map_object object_read(struct reading *reading, struct part part, bool in_tileset);
