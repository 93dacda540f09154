/* What tilesets say of their tiles. Images are never opened. */
#include "base/text.h"
#include "content/maps/reading.h"

static struct point read_anchor(struct reading *reading, struct part part) {
    static const struct {
        const char *name;
        struct point anchor;
    } alignments[] = {
        {"", {0, 1}},           {"unspecified", {0, 1}}, {"topleft", {0, 0}},
        {"top", {0.5, 0}},      {"topright", {1, 0}},    {"left", {0, 0.5}},
        {"center", {0.5, 0.5}}, {"right", {1, 0.5}},     {"bottomleft", {0, 1}},
        {"bottom", {0.5, 1}},   {"bottomright", {1, 1}},
    };
    const char *name = part_text(reading, part, "objectalignment");
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        if (text_equal(alignments[i].name, name)) return alignments[i].anchor;
    }
    part_report(reading, part, "the object alignment '%s' is not known", name);
    return alignments[0].anchor;
}

static struct point size_or(struct point size, struct point otherwise) {
    return size.x >= 1 && size.y >= 1 ? size : otherwise;
}

static struct map_shapes read_collision(struct reading *reading, struct part group) {
    const size_t count = json_array_size(json_object_get(group.json, "objects"));
    struct map_shape *shapes = arena_new(reading->arena, count, sizeof *shapes);
    struct map_shapes collision = {shapes};
    struct part item;
    for (size_t i = 0; part_item(reading, group, "objects", i, &item); i++) {
        const struct map_shape shape = object_read(reading, item, true).shape;
        if (shape.kind != MAP_POINT) shapes[collision.count++] = shape;
    }
    return collision;
}

static struct map_tile read_tile(struct reading *reading, struct part part, struct point size) {
    /* A tile of a collection has an image of its own, and may use only a piece of it. */
    size = size_or(part_point(reading, part_member(part, "image"), "width", "height"), size);
    size = size_or(part_point(reading, part, "imagewidth", "imageheight"), size);
    struct map_tile tile = {.size = size_or(part_point(reading, part, "width", "height"), size)};
    tile.class_name = part_keep(reading, part, part_class(reading, part));
    tile.properties = properties_read(reading, part, (struct map_properties){0});
    tile.shapes = read_collision(reading, part_member(part, "objectgroup"));
    return tile;
}

static int compare_tiles(const void *left, const void *right) {
    const struct numbered_tile *a = left;
    const struct numbered_tile *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static uint32_t read_count(struct reading *reading, struct part part, const char *key) {
    return part_has(part, key) ? (uint32_t)part_whole(reading, part, key, 0, TILE_ID_MASK) : 0;
}

static const struct tileset *read_tiles(struct reading *reading, struct part part) {
    struct tileset *tileset = arena_new(reading->arena, 1, sizeof *tileset);
    tileset->tile_size =
        size_or(part_point(reading, part, "tilewidth", "tileheight"), reading->map->tile_pixels);
    const struct part image = part_member(part, "image");
    tileset->name = part_keep(reading, part, part_text(reading, part, "name"));
    tileset->image = part_keep(reading, part,
                               json_is_object(image.json) ? part_text(reading, image, "source")
                                                          : part_text(reading, part, "image"));
    tileset->columns = read_count(reading, part, "columns");
    tileset->margin = read_count(reading, part, "margin");
    tileset->spacing = read_count(reading, part, "spacing");
    tileset->offset = part_point(reading, part_member(part, "tileoffset"), "x", "y");
    tileset->anchor = read_anchor(reading, part);
    tileset->fits_grid = text_equal(part_text(reading, part, "tilerendersize"), "grid");
    tileset->keeps_aspect = text_equal(part_text(reading, part, "fillmode"), "preserve-aspect-fit");

    const size_t count = json_array_size(json_object_get(part.json, "tiles"));
    if (!part_spend(reading, part, count)) return tileset;
    tileset->tiles.at = arena_new(reading->arena, count, sizeof *tileset->tiles.at);
    struct part item;
    for (size_t i = 0; part_item(reading, part, "tiles", i, &item); i++) {
        struct numbered_tile *numbered = &tileset->tiles.at[tileset->tiles.count++];
        numbered->id = (uint32_t)part_whole(reading, item, "id", 0, TILE_ID_MASK);
        numbered->tile = read_tile(reading, item, tileset->tile_size);
    }
    array_sort(&tileset->tiles, compare_tiles);
    for (uint32_t i = 1; i < tileset->tiles.count; i++) {
        if (tileset->tiles.at[i].id == tileset->tiles.at[i - 1].id)
            part_report(reading, part, "the tileset has two tiles with the id %u",
                        tileset->tiles.at[i].id);
    }
    return tileset;
}

struct map_tileset tileset_read(struct reading *reading, struct part entry) {
    const uint32_t first_id = (uint32_t)part_whole(reading, entry, "firstgid", 1, TILE_ID_MASK);
    if (!part_has(entry, "source"))
        return (struct map_tileset){first_id, read_tiles(reading, entry)};
    struct document *document =
        document_open(reading, entry, part_text(reading, entry, "source"), "tileset");
    if (!document) return (struct map_tileset){0};
    if (!document->tileset)
        document->tileset = read_tiles(reading, (struct part){document->file, document->root});
    return (struct map_tileset){first_id, document->tileset};
}

const struct map_tileset *tileset_of(const struct map *map, uint32_t id) {
    const struct map_tileset *best = NULL;
    EACH (tileset, &map->tilesets) {
        if (tileset->first_id <= id && (!best || tileset->first_id > best->first_id))
            best = tileset;
    }
    return best;
}

const struct map_tile *tileset_tile(const struct map_tileset *tileset, uint32_t id) {
    if (!tileset || !tileset->tiles || !tileset->tiles->tiles.count) return NULL;
    const struct numbered_tile wanted = {id - tileset->first_id};
    const struct numbered_tile *found =
        bsearch(&wanted, tileset->tiles->tiles.at, tileset->tiles->tiles.count, sizeof wanted,
                compare_tiles);
    return found ? &found->tile : NULL;
}

const struct map_tile *map_tile(const struct map *map, uint32_t id) {
    return tileset_tile(tileset_of(map, id), id);
}

struct point tile_flip(const struct map_tile *tile, struct point pixel, uint32_t flips) {
    struct point share = {pixel.x / tile->size.x, pixel.y / tile->size.y};
    if (flips & MAP_FLIP_DIAGONAL) share = (struct point){share.y, share.x};
    if (flips & MAP_FLIP_HORIZONTAL) share.x = 1 - share.x;
    if (flips & MAP_FLIP_VERTICAL) share.y = 1 - share.y;
    return share;
}
