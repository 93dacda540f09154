#include "base/name_map.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 16 };

static struct name_entry *probe(const struct name_map *map, const char *name) {
    const uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)hash_scramble(hash_bytes(HASH_START, name, strlen(name))) & mask;
    while (map->entries[at].name && strcmp(map->entries[at].name, name) != 0) at = (at + 1) & mask;
    return &map->entries[at];
}

void *name_map_get(const struct name_map *map, const char *name) {
    return map->count ? probe(map, name)->value : NULL;
}

void name_map_put(struct name_map *map, const char *name, void *value) {
    if (map->count >= map->capacity / 2) {
        const struct name_map old = *map;
        map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
        map->entries = memory_new(map->capacity, sizeof *map->entries);
        for (uint32_t i = 0; i < old.capacity; i++) {
            if (old.entries[i].name) *probe(map, old.entries[i].name) = old.entries[i];
        }
        free(old.entries);
    }
    struct name_entry *entry = probe(map, name);
    if (!entry->name) map->count++;
    *entry = (struct name_entry){name, value};
}

void name_map_free(struct name_map *map) {
    free(map->entries);
    *map = (struct name_map){0};
}
