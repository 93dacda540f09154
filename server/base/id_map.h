/* A hash table from 64-bit ids to pointers. A zeroed map is empty. */
#pragma once

#include <stdint.h>

struct id_map {
    struct id_entry {
        uint64_t id;
        void *value; /* NULL in an unused entry */
    } * entries;
    uint32_t count, capacity;
};

/* NULL when absent. */
void *id_map_get(const struct id_map *map, uint64_t id);
/* Adds or replaces. `value` is not NULL. */
void id_map_put(struct id_map *map, uint64_t id, void *value);
void id_map_remove(struct id_map *map, uint64_t id);
/* Each value in no useful order, then NULL. Start `cursor` at 0; leave the map alone meanwhile. */
void *id_map_next(const struct id_map *map, uint32_t *cursor);
void id_map_free(struct id_map *map);
