#include "content/maps/solids.h"

#include "base/text.h"
#include "content/maps/reading.h"

void map_add_solid_object(const struct map_object *object, uint32_t door,
                          struct terrain_plan *plan) {
    EACH (shape, &object->collision) {
        array_push(&plan->shapes, (struct terrain_shape){shape->at, shape->count,
                                                         shape->kind == MAP_POLYGON, door});
    }
}

/* From the top left of the tile's cell. An image stands on the cell's bottom left corner. */
static struct point place_in_cell(const struct map *map, const struct tileset *tileset,
                                  const struct map_tile *tile, uint32_t flips, struct point pixel) {
    const struct point cell = map->tile_pixels;
    struct point scale = {1, 1};
    struct point room = tile->size;
    if (tileset->fits_grid) {
        room = cell;
        scale = (struct point){cell.x / tile->size.x, cell.y / tile->size.y};
        if (tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    }
    struct point size = {tile->size.x * scale.x, tile->size.y * scale.y};
    if (flips & MAP_FLIP_DIAGONAL) {
        size = (struct point){size.y, size.x};
        room = (struct point){room.y, room.x};
    }
    const struct point share = tile_flip(tile, pixel, flips);
    const double x = tileset->offset.x * scale.x + (room.x - size.x) / 2 + share.x * size.x;
    const double y = tileset->offset.y * scale.y - (room.y + size.y) / 2 + share.y * size.y;
    return (struct point){x / cell.x, 1 + y / cell.y};
}

/* Such a tile is cheaper as a solid cell, and its sides join those of its neighbours. */
static bool fills_cell(const struct map *map, const struct tileset *tileset,
                       const struct map_tile *tile, uint32_t flips) {
    const struct map_shape *shape = tile->shapes.at;
    if (tile->shapes.count != 1 || shape->kind != MAP_POLYGON || shape->count != 4) return false;
    struct point last = place_in_cell(map, tileset, tile, flips, shape->at[3]);
    double area = 0;
    EACH (pixel, shape) {
        const struct point at = place_in_cell(map, tileset, tile, flips, *pixel);
        if ((at.x != 0 && at.x != 1) || (at.y != 0 && at.y != 1)) return false;
        area += (last.x * at.y - last.y * at.x) / 2;
        last = at;
    }
    return fabs(area) == 1;
}

static bool add_tiles(const struct map *map, const struct map_layer *layer, bool by_shapes,
                      struct terrain_plan *plan, struct error *error) {
    const uint32_t count = map->width * map->height;
    bool *solid = arena_new(&plan->arena, count, sizeof *solid);
    array_push(&plan->layers,
               (struct terrain_tiles){layer->offset, map->width, map->height, solid});
    size_t point_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!layer->tiles[i]) continue;
        const struct map_tileset *tileset = tileset_of(map, layer->tiles[i]);
        const struct map_tile *tile = by_shapes ? tileset_tile(tileset, layer->tiles[i]) : NULL;
        solid[i] =
            !tile || !tile->shapes.count || fills_cell(map, tileset->tiles, tile, layer->flips[i]);
        if (solid[i]) continue;
        const uint32_t row = i / map->width;
        const struct point cell = {layer->offset.x + i % map->width, layer->offset.y + row};
        EACH (shape, &tile->shapes) {
            point_count += shape->count;
            if (point_count > MAP_PARTS_MAX)
                return refuse(error, ERROR_LIMIT_REACHED,
                              "the tiles of layer '%s' in %s are over the limit of %d points",
                              layer->path, map->file, MAP_PARTS_MAX);
            struct point *points = arena_new(&plan->arena, shape->count, sizeof *points);
            for (uint32_t j = 0; j < shape->count; j++) {
                const struct point at =
                    place_in_cell(map, tileset->tiles, tile, layer->flips[i], shape->at[j]);
                points[j] = (struct point){cell.x + at.x, cell.y + at.y};
            }
            array_push(&plan->shapes,
                       (struct terrain_shape){points, shape->count, shape->kind == MAP_POLYGON});
        }
    }
    return true;
}

static bool is_named(const struct map_layer *layer, const char *name) {
    return text_equal(layer->name, name) || text_equal(layer->path, name) ||
           (text_starts_with(layer->path, name) && layer->path[strlen(name)] == '/');
}

bool map_add_solid_layer(const struct map *map, const char *name, bool by_shapes,
                         struct terrain_plan *plan, struct error *error) {
    struct nearest nearest = {.wanted = name};
    bool is_found = false;
    EACH_POINTER (layer, &map->layers) {
        nearest_offer(&nearest, layer->name);
        nearest_offer(&nearest, layer->path);
        if (!is_named(layer, name)) continue;
        is_found = true;
        if (layer->kind == MAP_TILE_LAYER && !add_tiles(map, layer, by_shapes, plan, error))
            return false;
        EACH (object, &map->objects) {
            if (object->layer == layer) map_add_solid_object(object, 0, plan);
        }
    }
    return is_found || refuse(error, ERROR_NOT_FOUND, "%s has no layer '%s'%s", map->file, name,
                              nearest_hint(&nearest));
}
