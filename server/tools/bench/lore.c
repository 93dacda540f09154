#include "tools/bench/lore.h"

#include "base/text.h"

static bool list_classes(struct lore *lore, const char *wanted, struct error *error) {
    struct nearest nearest = {.wanted = wanted ? wanted : ""};
    const char *id = NULL;
    json_t *def = NULL;
    EACH_MEMBER (member(lore->catalog, "actors"), id, def) {
        if (!member(def, "playable")) continue;
        nearest_offer(&nearest, id);
        if (!wanted || text_equal(id, wanted))
            json_array_append_new(lore->classes, json_string(id));
    }
    if (json_array_size(lore->classes) || !wanted) return true;
    return refuse(error, ERROR_NOT_FOUND, "the game has no playable class '%.80s'%s", wanted,
                  nearest_hint(&nearest));
}

static void list_offerers(struct lore *lore) {
    const char *id = NULL;
    json_t *def = NULL;
    EACH_MEMBER (member(lore->catalog, "quests"), id, def) {
        const char *giver = text_at(def, "giver") ? text_at(def, "giver") : "";
        if (!member(lore->offerers, giver))
            json_object_set_new(lore->offerers, giver, json_array());
        json_array_append_new(member(lore->offerers, giver), json_string(id));
    }
}

bool lore_read(struct lore *lore, struct span catalog, const char *class, struct error *error) {
    *lore = (struct lore){json_loadb(catalog.bytes, catalog.length, 0, NULL), json_array(),
                          json_object()};
    if (!member(lore->catalog, "game") || !member(lore->catalog, "hash"))
        return refuse(error, ERROR_BAD_REQUEST,
                      "what answered is not questd's game port: /catalog is not a catalogue");
    list_offerers(lore);
    return list_classes(lore, class, error);
}

void lore_free(struct lore *lore) {
    json_decref(lore->catalog);
    json_decref(lore->classes);
    json_decref(lore->offerers);
}

bool lore_are_enemies(const struct lore *lore, const char *def, const char *other_def) {
    const char *faction = text_at(lore_find(lore, "actors", def), "faction");
    const json_t *other = member(lore_find(lore, "actors", other_def), "faction");
    const json_t *enemies = member(lore_find(lore, "factions", faction), "enemies");
    for (size_t i = 0; i < json_array_size(enemies); i++) {
        if (json_equal(json_array_get(enemies, i), other)) return true;
    }
    return false;
}

bool lore_is_open(const json_t *zone, struct point point) {
    const struct point size = point_at(zone, "size");
    if (point.x < 0 || point.y < 0 || point.x >= size.x || point.y >= size.y) return false;
    const json_t *layers = member(zone, "solid");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        const struct point offset = point_at(layer, "offset");
        const struct point cell = {point.x - offset.x, point.y - offset.y};
        if (cell.x < 0 || cell.y < 0) continue;
        const json_t *row = json_array_get(member(layer, "rows"), (size_t)cell.y);
        if (cell.x < (double)json_string_length(row) &&
            json_string_value(row)[(size_t)cell.x] == '#')
            return false;
    }
    return true;
}
