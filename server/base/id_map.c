#include "base/id_map.h"

#include <assert.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/memory.h"

enum { FIRST_CAPACITY = 8 };

static uint32_t home_of(const struct id_map *map, uint64_t id) {
    return (uint32_t)hash_scramble(id) & (map->capacity - 1);
}

static struct id_entry *probe(const struct id_map *map, uint64_t id) {
    uint32_t at = home_of(map, id);
    while (map->entries[at].value && map->entries[at].id != id) at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(struct id_map *map) {
    const struct id_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    map->entries = memory_new(map->capacity, sizeof *map->entries);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value) *probe(map, old.entries[i].id) = old.entries[i];
    }
    free(old.entries);
}

void *id_map_get(const struct id_map *map, uint64_t id) {
    return map->count ? probe(map, id)->value : NULL;
}

void id_map_put(struct id_map *map, uint64_t id, void *value) {
    assert(value);
    if (map->count >= map->capacity / 4 * 3) grow(map);
    struct id_entry *entry = probe(map, id);
    if (!entry->value) map->count++;
    *entry = (struct id_entry){id, value};
}

void id_map_remove(struct id_map *map, uint64_t id) {
    if (!id_map_get(map, id)) return;
    const uint32_t mask = map->capacity - 1;
    uint32_t hole = (uint32_t)(probe(map, id) - map->entries);
    /* Pull later entries of the run back, so that no probe stops early at the hole. */
    for (uint32_t at = (hole + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        if (((at - home_of(map, map->entries[at].id)) & mask) < ((at - hole) & mask)) continue;
        map->entries[hole] = map->entries[at];
        hole = at;
    }
    map->entries[hole].value = NULL;
    map->count--;
}

void *id_map_next(const struct id_map *map, uint32_t *cursor) {
    while (*cursor < map->capacity) {
        void *value = map->entries[(*cursor)++].value;
        if (value) return value;
    }
    return NULL;
}

void id_map_free(struct id_map *map) {
    free(map->entries);
    *map = (struct id_map){0};
}
