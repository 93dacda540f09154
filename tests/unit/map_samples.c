/* Maps that other people made, if they are beside the project. The counts come from a separate
 * decoding. */
#include "base/files.h"
#include "tests/unit/support/map_files.h"

static const struct sample {
    const char *file;
    uint32_t objects, tiles, flipped, id_sum;
    const char *refusal;
} samples[] = {
    {"pytiled_parser/layer_tests/all_layer_types/map.json", 1, 48, 0, 1176},
    {"pytiled_parser/layer_tests/b64_zlib/map.json", 1, 48, 0, 1176},
    {"pytiled_parser/layer_tests/b64_gzip/map.json", 1, 48, 0, 1176},
    {"pytiled_parser/layer_tests/b64_zstd/map.json", 1, 48, 0, 1176},
    {"pytiled_parser/layer_tests/infinite_map_b64/map.json", 0, 48, 0, 1176},
    {"pytiled_parser/map_tests/hexagonal/map.json", .refusal = "'hexagonal'"},
    {"tileson/ultimate_test_v1.5.tmj", 19, 207, 4, 2751},
    {"tileson/infinite.json", 0, 148, 0, 473},
    {"rs-tiled/tiled_flipped.tmx", 0, 4, 4, 12},
    {"rs-tiled/tiled_base64_zlib_infinite.tmx", 4, 2580, 0, 64075},
    {"libtiled-java/orthogonal-outside/orthogonal-outside.tmx", 29, 1585, 51, 262275},
    {"libtiled-java/isometric_grass_and_water/isometric_grass_and_water.tmx",
     .refusal = "'isometric'"},
};

static void check_counts(const struct map *map, const struct sample *sample) {
    struct sample found = {.objects = map->objects.count};
    EACH_POINTER (layer, &map->layers) {
        given_terrain_of(map, layer->path);
        for (uint32_t i = 0; layer->tiles && i < map->width * map->height; i++) {
            found.tiles += layer->tiles[i] != 0;
            found.flipped += layer->flips[i] != 0;
            found.id_sum += layer->tiles[i];
        }
    }
    require(found.objects == sample->objects && found.tiles == sample->tiles &&
                found.flipped == sample->flipped && found.id_sum == sample->id_sum,
            "%s has %u objects and %u tiles, %u flipped, that sum to %u", sample->file,
            found.objects, found.tiles, found.flipped, found.id_sum);
}

START_TEST(each_sample_is_read_or_refused_by_its_orientation) {
    if (!files_is_folder(SAMPLE_MAPS_DIR)) {
        fputs("skipped: no sample maps in " SAMPLE_MAPS_DIR "\n", stderr);
        return;
    }
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        struct arena arena = {0};
        struct problems problems = {0};
        char *file = files_join(SAMPLE_MAPS_DIR, sample->file);
        const struct map *map = map_load(&arena, file, &problems);
        const char *message = map ? "no problem" : problems.list.at[0].message;
        require(sample->refusal ? strstr(message, sample->refusal) != NULL : map != NULL, "%s: %s",
                file, message);
        if (map) check_counts(map, sample);
        free(file);
        problems_free(&problems);
        arena_free(&arena);
    }
}
END_TEST

Suite *map_samples_suite(void) {
    return suite_of("map_samples", TESTS(each_sample_is_read_or_refused_by_its_orientation), NULL);
}
