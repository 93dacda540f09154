/* The input is up to three files: a map, the tileset `tiles` and the template `template`. The map
 * is a zone of a small game, with its first layer solid, and a body looks for a way across it. */
#include "base/text.h"
#include "content/catalog.h"
#include "content/maps/map.h"
#include "content/terrain/route.h"
#include "game/world.h"
#include "tests/fuzz/target.h"

#define RADIUS 0.3

enum { ROUTE_NODES = 64 };

static const char *const files[] = {"map", "tiles", "template"};

static void write_game(const struct map *map) {
    struct buffer game = {0};
    buffer_add_text(&game,
                    "{\"actors\": {\"dummy\": {}, \"lever\": {}, \"chest\": {}}, "
                    "\"zones\": {\"meadow\": {\"size\": [9, 9]}, \"keep\": {\"map\": \"map\"");
    write_bool(&game, "tile_shapes", map->width % 2 == 0);
    write_array(&game, "solid");
    if (map->layers.count) write_text(&game, NULL, map->layers.at[0]->path);
    buffer_add_text(&game, "]}}}");
    put_file("game.json", buffer_span(&game));
    buffer_free(&game);
}

static void cross(const struct terrain *terrain, const struct map *map) {
    const struct point corner = {map->origin.x + 0.5, map->origin.y + 0.5};
    const struct point middle = {map->origin.x + map->width / 2.0,
                                 map->origin.y + map->height / 2.0};
    struct point from;
    struct point to;
    terrain_trace(terrain, NULL, corner, middle);
    if (!terrain_nearest_free(terrain, NULL, corner, RADIUS, 3, &from) ||
        !terrain_nearest_free(terrain, NULL, middle, RADIUS, 3, &to))
        return;
    insist(terrain_fits(terrain, NULL, from, RADIUS), "a body does not fit in a free spot");
    terrain_slide(terrain, NULL, from, (struct point){1, 1}, RADIUS, 5);
    struct route route = {0};
    route_find(&route, terrain, NULL, from, to, RADIUS, ROUTE_NODES);
    EACH (leg, &route.legs) {
        insist(!terrain_sweep(terrain, NULL, from, *leg, RADIUS).is_blocked, "a leg is blocked");
        from = *leg;
    }
    route_free(&route);
}

static void use_as_zone(const struct map *map) {
    struct problems problems = {0};
    write_game(map);
    struct content *content = content_load(".", &game_vocabulary, &problems);
    insist_on_sound_problems(&problems, content != NULL);
    if (content) {
        const struct zone_def *zone = content_find(content, KIND_ZONE, "keep");
        struct catalog catalog = catalog_make(content);
        insist_on_json(buffer_span(&catalog.json));
        catalog_free(&catalog);
        if (zone->terrain) cross(zone->terrain, map);
    }
    content_free(content);
    problems_free(&problems);
}

static bool run(struct span input) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct span file = {0};
        take_part(&input, FILE_SEPARATOR, &file);
        put_file(files[i], file);
    }
    struct arena arena = {0};
    struct problems problems = {0};
    const struct map *map = map_load(&arena, files[0], &problems);
    const bool accepted = map != NULL;
    insist_on_sound_problems(&problems, accepted);
    if (accepted) use_as_zone(map);
    problems_free(&problems);
    arena_free(&arena);
    return accepted;
}

const struct target maps_target = {"maps", .run = run, .byte_percent = 25};
