#include "content/catalog_zones.h"

#include "base/json_writer.h"
#include "content/definitions/zones.h"
#include "content/maps/reading.h"

void catalog_write_point(struct buffer *out, const char *key, struct point point) {
    write_array(out, key);
    write_number(out, NULL, point.x);
    write_number(out, NULL, point.y);
    write_array_end(out);
}

static void write_points(struct buffer *out, const struct point *points, uint32_t count) {
    write_array(out, "points");
    for (uint32_t i = 0; i < count; i++) catalog_write_point(out, NULL, points[i]);
    write_array_end(out);
}

void catalog_show_region(struct buffer *out, const void *value) {
    const struct outline *outline = &((const struct site_def *)value)->outline;
    write_points(out, outline->corners, outline->count);
}

void catalog_show_door(struct buffer *out, const void *value) {
    const struct outline *outline = &((const struct door_def *)value)->outline;
    write_points(out, outline->corners, outline->count);
}

static void write_solid_cells(struct buffer *out, const struct terrain_tiles *tiles) {
    char *row = memory_new(tiles->width + 1, 1);
    write_object(out, NULL);
    catalog_write_point(out, "offset", tiles->origin);
    write_array(out, "rows");
    for (size_t y = 0; y < tiles->height; y++) {
        for (size_t x = 0; x < tiles->width; x++)
            row[x] = tiles->solid[y * tiles->width + x] ? '#' : '.';
        write_text(out, NULL, row);
    }
    write_array_end(out);
    write_object_end(out);
    free(row);
}

static void write_barriers(struct buffer *out, const struct zone_def *zone) {
    struct terrain_plan plan;
    struct error error;
    zone_plan_terrain(zone, &plan, &error);
    write_array(out, "solid");
    EACH (tiles, &plan.layers) write_solid_cells(out, tiles);
    write_array_end(out);
    write_array(out, "walls");
    EACH (shape, &plan.shapes) {
        if (shape->door) continue;
        write_object(out, NULL);
        write_points(out, shape->points, shape->count);
        if (!shape->is_closed) write_bool(out, "line", true);
        write_object_end(out);
    }
    write_array_end(out);
    terrain_plan_free(&plan);
}

static void write_label(struct buffer *out, const char *key, const char *text) {
    if (*text) write_text(out, key, text);
}

static void write_layer(struct buffer *out, const struct map *map, const struct map_layer *layer) {
    const uint32_t count = map->width * map->height;
    bool has_flips = false;
    write_object(out, NULL);
    write_text(out, "name", layer->path);
    write_label(out, "class", layer->class_name);
    catalog_write_point(out, "offset", layer->offset);
    write_array(out, "tiles");
    for (uint32_t i = 0; i < count; i++) {
        write_integer(out, NULL, layer->tiles[i]);
        has_flips |= layer->flips[i] != 0;
    }
    write_array_end(out);
    if (has_flips) {
        write_array(out, "flips");
        for (uint32_t i = 0; i < count; i++) write_integer(out, NULL, layer->flips[i]);
        write_array_end(out);
    }
    write_object_end(out);
}

static void write_tileset(struct buffer *out, const struct map_tileset *entry) {
    const struct tileset *tileset = entry->tiles;
    char id[NUMBER_TEXT_BYTES];
    write_object(out, NULL);
    write_integer(out, "first_id", entry->first_id);
    write_label(out, "name", tileset->name);
    write_label(out, "image", tileset->image);
    catalog_write_point(out, "tile_pixels", tileset->tile_size);
    write_integer(out, "columns", tileset->columns);
    write_integer(out, "margin", tileset->margin);
    write_integer(out, "spacing", tileset->spacing);
    write_object(out, "classes");
    EACH (numbered, &tileset->tiles) {
        write_label(out, format_id(id, (uint64_t)entry->first_id + numbered->id),
                    numbered->tile.class_name);
    }
    write_object_end(out);
    write_object_end(out);
}

static void write_map(struct buffer *out, const char *file, const struct map *map) {
    write_object(out, "map");
    write_text(out, "file", file);
    catalog_write_point(out, "size", (struct point){map->width, map->height});
    catalog_write_point(out, "tile_pixels", map->tile_pixels);
    write_array(out, "tilesets");
    EACH (tileset, &map->tilesets) write_tileset(out, tileset);
    write_array_end(out);
    write_array(out, "layers");
    EACH_POINTER (layer, &map->layers) {
        if (layer->kind == MAP_TILE_LAYER) write_layer(out, map, layer);
    }
    write_array_end(out);
    write_object_end(out);
}

void catalog_show_zone(struct buffer *out, const void *value) {
    const struct zone_def *zone = value;
    write_barriers(out, zone);
    if (zone->map) write_map(out, zone->map_name, zone->map);
}
