/* A hash table from names to pointers, for names that the game's authors chose. Players may look
 * names up but never add them: the hash is not keyed. A zeroed map is empty. */
#pragma once

#include <stdint.h>

struct name_map {
    struct name_entry {
        const char *name;
        void *value;
    } * entries;
    uint32_t count, capacity;
};

/* NULL when absent. */
void *name_map_get(const struct name_map *map, const char *name);
/* Adds or replaces. `name` must outlive the map. */
void name_map_put(struct name_map *map, const char *name, void *value);
void name_map_free(struct name_map *map);
