#include "tests/unit/support/map_files.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/support/fixtures.h"

static struct arena arena;
static char folder[] = "/tmp/questd-maps-XXXXXX";
static bool has_folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

void given_a_file(const char *name, const char *text) {
    if (!has_folder) {
        require(mkdtemp(folder) && chdir(folder) == 0 && mkdir("parts", 0700) == 0,
                "cannot make %s", folder);
        has_folder = true;
        atexit(remove_folder);
    }
    char *quoted = with_real_quotes(text);
    unlink(name);
    FILE *file = fopen(name, "we");
    require(file && fputs(quoted, file) >= 0 && fclose(file) == 0, "cannot write %s", name);
    free(quoted);
}

const struct map *try_map(const char *text, struct problems *problems) {
    given_a_file("map", text);
    return map_load(&arena, "map", problems);
}

const struct map *given_a_map(const char *text) {
    struct problems problems = {0};
    const struct map *map = try_map(text, &problems);
    require(map, "%s", problems.list.at[0].message);
    return map;
}

const struct terrain *given_terrain_of(const struct map *map, const char *layer) {
    struct terrain_plan plan = {map->width, map->height, map->origin};
    struct error error;
    require(map_add_solid_layer(map, layer, true, &plan, &error), "%s", error.message);
    const struct terrain *terrain = terrain_make(&arena, &plan);
    terrain_plan_free(&plan);
    return terrain;
}
