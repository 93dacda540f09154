/* Every place in a JSON value, for changing one at random. */
#pragma once

#include "base/array.h"
#include "base/json_reader.h"

/* A member of an object or, with a NULL key, an element of a list. */
struct spot {
    json_t *parent, *value;
    const char *key;
    size_t index;
};

struct spots {
    struct spot *at;
    uint32_t count, capacity;
};

static inline void find_spots(json_t *parent, struct spots *spots) {
    const char *key = NULL;
    json_t *member = NULL;
    EACH_MEMBER (parent, key, member) {
        array_push(spots, (struct spot){parent, member, key});
        find_spots(member, spots);
    }
    for (size_t i = 0; i < json_array_size(parent); i++) {
        array_push(spots, (struct spot){parent, json_array_get(parent, i), NULL, i});
        find_spots(json_array_get(parent, i), spots);
    }
}
