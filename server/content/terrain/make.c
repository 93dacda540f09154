/* From tiles and shapes to walls. */
#include <assert.h>

#include "content/terrain/walls.h"

struct maker {
    struct arena *arena;
    ARRAY(struct wall) walls, areas;
    ARRAY(struct terrain_shape) polygons;
};

void terrain_plan_free(struct terrain_plan *plan) {
    array_free(&plan->layers);
    array_free(&plan->shapes);
    arena_free(&plan->arena);
}

/* Layers that coincide become one, so that a wall runs on from one into the other. */
static void merge_layer(struct arena *arena, struct terrain *terrain,
                        const struct terrain_tiles *layer) {
    const size_t count = (size_t)layer->width * layer->height;
    EACH (merged, &terrain->layers) {
        if (merged->origin.x != layer->origin.x || merged->origin.y != layer->origin.y ||
            merged->width != layer->width || merged->height != layer->height)
            continue;
        for (size_t i = 0; i < count; i++) ((bool *)merged->solid)[i] |= layer->solid[i];
        return;
    }
    struct terrain_tiles *copy = &terrain->layers.at[terrain->layers.count++];
    *copy = *layer;
    copy->solid = arena_copy(arena, layer->solid, count * sizeof(bool));
}

/* A line is a column if `upright`, or else a row. Off the layer, nothing is solid. */
static int solid_at(const struct terrain_tiles *layer, bool upright, uint32_t line, uint32_t at) {
    const uint32_t x = upright ? line : at;
    const uint32_t y = upright ? at : line;
    return x < layer->width && y < layer->height && layer->solid[(size_t)y * layer->width + x];
}

static struct point corner_at(const struct terrain_tiles *layer, bool upright, uint32_t line,
                              uint32_t at) {
    return vector_step(layer->origin, upright ? (struct point){line, at} : (struct point){at, line},
                       1);
}

/* The walls between `line` and the one before it. */
static void add_runs(struct maker *maker, const struct terrain_tiles *layer, bool upright,
                     uint32_t line) {
    const bool is_on_grid =
        layer->origin.x == floor(layer->origin.x) && layer->origin.y == floor(layer->origin.y);
    uint32_t start = 0;
    int run_side = 0;
    for (uint32_t at = 0; at <= (upright ? layer->height : layer->width); at++) {
        const int side =
            solid_at(layer, upright, line, at) - solid_at(layer, upright, line - 1, at);
        if (side == run_side) continue;
        if (run_side)
            array_push(&maker->walls, (struct wall){corner_at(layer, upright, line, start),
                                                    corner_at(layer, upright, line, at),
                                                    .is_on_grid = is_on_grid});
        start = at;
        run_side = side;
    }
}

static void add_shape(struct maker *maker, struct terrain_shape shape) {
    assert(shape.door <= TERRAIN_DOORS_MAX);
    if (shape.count < 2) return;
    const bool is_polygon = shape.is_closed && shape.count > 2;
    struct wall area = {shape.points[0], shape.points[0], maker->polygons.count,
                        (uint16_t)shape.door};
    for (uint32_t i = 0; i < shape.count - !is_polygon; i++) {
        const struct point a = shape.points[i];
        const struct point b = shape.points[(i + 1) % shape.count];
        if (point_distance(a, b) > 0)
            array_push(&maker->walls, (struct wall){a, b, .door = area.door});
        area.a = (struct point){lesser(area.a.x, a.x), lesser(area.a.y, a.y)};
        area.b = (struct point){greater(area.b.x, a.x), greater(area.b.y, a.y)};
    }
    if (!is_polygon) return;
    shape.points = arena_copy(maker->arena, shape.points, shape.count * sizeof *shape.points);
    array_push(&maker->polygons, shape);
    array_push(&maker->areas, area);
}

const struct terrain *terrain_make(struct arena *arena, const struct terrain_plan *plan) {
    struct terrain *terrain = arena_new(arena, 1, sizeof *terrain);
    terrain->bounds =
        (struct box){plan->origin, {plan->origin.x + plan->width, plan->origin.y + plan->height}};
    terrain->span = plan->width + plan->height;
    terrain->layers.at = arena_new(arena, plan->layers.count, sizeof *terrain->layers.at);
    EACH (layer, &plan->layers) merge_layer(arena, terrain, layer);

    struct maker maker = {.arena = arena};
    EACH (layer, &terrain->layers) {
        for (uint32_t x = 0; x <= layer->width; x++) add_runs(&maker, layer, true, x);
        for (uint32_t y = 0; y <= layer->height; y++) add_runs(&maker, layer, false, y);
    }
    EACH (shape, &plan->shapes) add_shape(&maker, *shape);
    terrain->walls = wall_tree_make(arena, maker.walls.at, maker.walls.count);
    terrain->areas = wall_tree_make(arena, maker.areas.at, maker.areas.count);
    terrain->polygons =
        arena_copy(arena, maker.polygons.at, maker.polygons.count * sizeof *maker.polygons.at);
    array_free(&maker.walls);
    array_free(&maker.areas);
    array_free(&maker.polygons);
    return terrain;
}
