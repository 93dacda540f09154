/* What all bots know of a game: its catalogue. */
#pragma once

#include "base/error.h"
#include "base/json_reader.h"
#include "base/point.h"

struct lore {
    json_t *catalog;
    json_t *classes;  /* a list of ids */
    json_t *offerers; /* lists of quests' ids, under their giver's id, or under "" with none */
};

/* Free it even if this fails. `class` is the one class for all bots, or NULL. */
bool lore_read(struct lore *lore, struct span catalog, const char *class, struct error *error);
void lore_free(struct lore *lore);

/* These take NULL for anything, and return NULL for what is not there. */
static inline json_t *member(const json_t *object, const char *key) {
    return key ? json_object_get(object, key) : NULL;
}

static inline bool text_at_is(const json_t *object, const char *key, const char *text) {
    const char *found = text_at(object, key);
    return found && text && strcmp(found, text) == 0;
}

static inline struct point point_at(const json_t *object, const char *key) {
    const json_t *list = member(object, key);
    return (struct point){json_number_value(json_array_get(list, 0)),
                          json_number_value(json_array_get(list, 1))};
}

static inline const json_t *lore_find(const struct lore *lore, const char *kind, const char *id) {
    return member(member(lore->catalog, kind), id);
}

/* By the factions of two actors' definitions. */
bool lore_are_enemies(const struct lore *lore, const char *def, const char *other_def);
/* Inside the zone, and on no solid tile. */
bool lore_is_open(const json_t *zone, struct point point);
