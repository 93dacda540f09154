/* The map itself: its bounds and its layers. */
#include <inttypes.h>

#include "base/hash.h"
#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "content/maps/reading.h"

/* In Tiled's tiles. The right and the bottom are just outside. */
struct bounds {
    int64_t left, top, right, bottom;
};

struct group {
    const char *path;    /* NULL for the map itself */
    struct point offset; /* pixels */
};

static struct bounds read_chunk_bounds(struct reading *reading, struct part chunk) {
    struct bounds bounds;
    bounds.left = part_whole(reading, chunk, "x", INT32_MIN, INT32_MAX);
    bounds.top = part_whole(reading, chunk, "y", INT32_MIN, INT32_MAX);
    bounds.right = bounds.left + part_whole(reading, chunk, "width", 1, MAP_SIDE_MAX);
    bounds.bottom = bounds.top + part_whole(reading, chunk, "height", 1, MAP_SIDE_MAX);
    return bounds;
}

static void cover_chunks(struct reading *reading, struct part part, struct bounds *bounds) {
    struct part item;
    for (size_t i = 0; part_item(reading, part, "chunks", i, &item); i++) {
        const struct bounds chunk = read_chunk_bounds(reading, item);
        *bounds = (struct bounds){
            whole_min(bounds->left, chunk.left), whole_min(bounds->top, chunk.top),
            whole_max(bounds->right, chunk.right), whole_max(bounds->bottom, chunk.bottom)};
    }
    for (size_t i = 0; part_item(reading, part, "layers", i, &item); i++)
        cover_chunks(reading, item, bounds);
}

/* An infinite map's stated size means nothing, unless it has no tiles. */
static void read_size(struct reading *reading, struct part root) {
    struct bounds bounds = {0};
    if (reading->is_infinite) cover_chunks(reading, root, &bounds);
    if (bounds.left == bounds.right) {
        bounds.right = part_whole(reading, root, "width", 1, INT32_MAX);
        bounds.bottom = part_whole(reading, root, "height", 1, INT32_MAX);
    }
    const int64_t width = bounds.right - bounds.left;
    const int64_t height = bounds.bottom - bounds.top;
    if (width > MAP_SIDE_MAX || height > MAP_SIDE_MAX)
        part_report(reading, root,
                    "the map spans %" PRId64 " by %" PRId64
                    " tiles from its origin, over the limit of %d a side",
                    width, height, MAP_SIDE_MAX);
    struct map *map = reading->map;
    map->width = (uint32_t)width;
    map->height = (uint32_t)height;
    map->origin = (struct point){(double)bounds.left, (double)bounds.top};
    map->tile_pixels.x = (double)part_whole(reading, root, "tilewidth", 1, INT32_MAX);
    map->tile_pixels.y = (double)part_whole(reading, root, "tileheight", 1, INT32_MAX);
}

static void read_chunks(struct reading *reading, struct part layer, uint32_t *tiles) {
    const struct map *map = reading->map;
    size_t covered = 0;
    struct part chunk;
    for (size_t i = 0; part_item(reading, layer, "chunks", i, &chunk); i++) {
        const struct bounds bounds = read_chunk_bounds(reading, chunk);
        const int64_t left = bounds.left - (int64_t)map->origin.x;
        const int64_t top = bounds.top - (int64_t)map->origin.y;
        const int64_t width = bounds.right - bounds.left;
        const int64_t height = bounds.bottom - bounds.top;
        covered += width * height;
        if (left < 0 || top < 0 || left + width > map->width || top + height > map->height)
            part_report(reading, chunk, "a chunk lies outside a map that is not infinite");
        if (covered > (size_t)map->width * map->height)
            part_report(reading, chunk, "the chunks overlap");
        if (reading->failed) return;
        uint32_t *ids = memory_new(width * height, sizeof *ids);
        tile_data_read(reading, layer, chunk, ids, width * height);
        for (int64_t row = 0; row < height; row++)
            memcpy(tiles + (top + row) * map->width + left, ids + row * width, width * sizeof *ids);
        free(ids);
    }
}

static void read_tiles(struct reading *reading, struct part part, struct map_layer *layer) {
    const struct map *map = reading->map;
    const size_t count = (size_t)map->width * map->height;
    reading->cells += count;
    if (reading->cells > MAP_CELLS_MAX)
        part_report(reading, part, "the layers together are over the limit of %d tiles",
                    MAP_CELLS_MAX);
    if (reading->failed) return;
    uint32_t *tiles = arena_new(reading->arena, count, sizeof *tiles);
    uint8_t *flips = arena_new(reading->arena, count, sizeof *flips);
    const char *text = text_at(part.json, "data");
    const bool is_blank = text ? !text[strspn(text, " \t\r\n")] : !part_has(part, "data");
    if (part_has(part, "chunks") || (reading->is_infinite && is_blank)) {
        read_chunks(reading, part, tiles);
    } else if (part_number(reading, part, "width", map->width) != map->width ||
               part_number(reading, part, "height", map->height) != map->height) {
        part_report(reading, part, "its size is not the map's, which is %u by %u", map->width,
                    map->height);
    } else {
        tile_data_read(reading, part, part, tiles, count);
    }
    for (size_t i = 0; i < count && !reading->failed; i++) {
        flips[i] = (uint8_t)(tiles[i] >> FLIPS_SHIFT);
        tiles[i] &= TILE_ID_MASK;
    }
    layer->offset.x += map->origin.x;
    layer->offset.y += map->origin.y;
    layer->tiles = tiles;
    layer->flips = flips;
}

static struct point to_units(const struct map *map, struct point offset, struct point pixel) {
    return (struct point){(pixel.x + offset.x) / map->tile_pixels.x,
                          (pixel.y + offset.y) / map->tile_pixels.y};
}

static void read_objects(struct reading *reading, struct part part, const struct map_layer *layer,
                         struct point offset) {
    const struct map *map = reading->map;
    struct part item;
    for (size_t i = 0; part_item(reading, part, "objects", i, &item); i++) {
        if (reading->objects.count == MAP_OBJECTS_MAX)
            part_report(reading, item, "the map is over the limit of %d objects", MAP_OBJECTS_MAX);
        struct map_object object = object_read(reading, item, false);
        object.layer = layer;
        object.centre = to_units(map, offset, object.centre);
        EACH (point, &object.shape) *point = to_units(map, offset, *point);
        EACH (shape, &object.collision) {
            EACH (point, shape) *point = to_units(map, offset, *point);
        }
        if (!object.collision.count)
            object.collision = (struct map_shapes){
                arena_copy(reading->arena, &object.shape, sizeof object.shape), 1};
        array_push(&reading->objects, object);
        reading->object = 0;
    }
}

static void read_leaf(struct reading *reading, struct part part, enum map_layer_kind kind,
                      struct group own) {
    if (reading->layers.count == MAP_LAYERS_MAX)
        part_report(reading, part, "the map is over the limit of %d layers", MAP_LAYERS_MAX);
    struct map_layer *layer = arena_new(reading->arena, 1, sizeof *layer);
    layer->kind = kind;
    layer->name = part_keep(reading, part, part_text(reading, part, "name"));
    layer->class_name = part_keep(reading, part, part_text(reading, part, "class"));
    layer->path = part_keep(reading, part, own.path);
    layer->properties = properties_read(reading, part, (struct map_properties){0});
    layer->offset = to_units(reading->map, own.offset, (struct point){0});
    array_push(&reading->layers, layer);
    if (kind == MAP_TILE_LAYER) read_tiles(reading, part, layer);
    else read_objects(reading, part, layer, own.offset);
}

/* The limit on a path's length also bounds how deep groups nest. */
static void read_layers(struct reading *reading, struct part parent, struct group group) {
    struct part part;
    for (size_t i = 0; part_item(reading, parent, "layers", i, &part); i++) {
        const char *name = part_text(reading, part, "name");
        char *path = group.path ? memory_format("%s/%s", group.path, name) : memory_copy_text(name);
        if (strlen(path) > MAP_NAME_BYTES_MAX)
            part_report(reading, part, "a layer's path is over the limit of %d bytes",
                        MAP_NAME_BYTES_MAX);
        reading->layer = path;
        const struct point offset = part_point(reading, part, "offsetx", "offsety");
        const struct group own = {path, {group.offset.x + offset.x, group.offset.y + offset.y}};
        const char *type = part_text(reading, part, "type");
        if (text_equal(type, "group")) read_layers(reading, part, own);
        else if (text_equal(type, "tilelayer")) read_leaf(reading, part, MAP_TILE_LAYER, own);
        else if (text_equal(type, "objectgroup")) read_leaf(reading, part, MAP_OBJECT_LAYER, own);
        else if (!text_equal(type, "imagelayer"))
            part_report(reading, part, "the layer type '%s' is not known", type);
        reading->layer = group.path;
        free(path);
    }
}

static void read_tilesets(struct reading *reading, struct part root) {
    const size_t count = json_array_size(json_object_get(root.json, "tilesets"));
    if (count > MAP_TILESETS_MAX)
        part_report(reading, root, "the map is over the limit of %d tilesets", MAP_TILESETS_MAX);
    if (reading->failed) return;
    struct map_tileset *tilesets = arena_new(reading->arena, count, sizeof *tilesets);
    reading->map->tilesets.at = tilesets;
    struct part entry;
    for (size_t i = 0; part_item(reading, root, "tilesets", i, &entry); i++) {
        tilesets[i] = tileset_read(reading, entry);
        reading->map->tilesets.count++;
    }
}

static void read_map(struct reading *reading, struct part root) {
    struct map *map = reading->map;
    const char *orientation = part_text(reading, root, "orientation");
    if (!*orientation) part_report(reading, root, "'orientation' is missing; is this a Tiled map?");
    if (!text_equal(orientation, "orthogonal"))
        part_report(reading, root, "the orientation '%s' is not supported; only 'orthogonal' is",
                    orientation);
    reading->is_infinite = part_flag(reading, root, "infinite");
    read_size(reading, root);
    map->class_name = part_keep(reading, root, part_text(reading, root, "class"));
    map->properties = properties_read(reading, root, (struct map_properties){0});
    read_tilesets(reading, root);
    read_layers(reading, root, (struct group){0});
    map->layers.count = reading->layers.count;
    map->layers.at =
        arena_copy(reading->arena, reading->layers.at, map->layers.count * sizeof *map->layers.at);
    map->objects.count = reading->objects.count;
    map->objects.at = arena_copy(reading->arena, reading->objects.at,
                                 map->objects.count * sizeof *map->objects.at);
}

const struct map *map_load(struct arena *arena, const char *file, struct problems *problems) {
    struct map *map = arena_new(arena, 1, sizeof *map);
    map->file = arena_copy_text(arena, file);
    map->hash = HASH_START;
    struct reading reading = {.arena = arena, .problems = problems, .map = map};
    const struct document *document = document_open(&reading, (struct part){file}, file, "map");
    if (document) read_map(&reading, (struct part){file, document->root});
    documents_free(&reading);
    array_free(&reading.layers);
    array_free(&reading.objects);
    arena_free(&reading.scratch);
    return reading.failed ? NULL : map;
}
