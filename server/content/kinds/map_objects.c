/* A map's objects become entries of its zone, as if they had been written there. What the zone's
 * own file says of an entry with the same id is merged over it. */
#include <strings.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/json_reader.h"
#include "content/kinds.h"
#include "content/kinds/shapes.h"
#include "content/maps/map.h"
#include "content/path.h"

static const struct {
    const char *class_name, *key;
} sections[] = {
    {"spawn", "spawns"}, {"region", "regions"}, {"portal", "regions"}, {"door", "doors"}};

static json_t *point_to_json(struct point point) {
    return json_pack("[ff]", point.x, point.y);
}

static json_t *property_to_json(const struct map_property *property) {
    if (property->kind == MAP_TEXT) return json_string(property->text);
    return property->kind == MAP_NUMBER ? json_real(property->number)
                                        : json_boolean(property->number != 0);
}

/* Other properties are left for clients. Tiled has no way to leave a text out, so an empty one is
 * none. */
static void copy_properties(json_t *into, const struct map_object *object,
                            const struct field *fields, const char *prefix) {
    EACH_FIELD (field, fields) {
        char *name = memory_format("%s%s", prefix, field->name);
        const struct map_property *property = map_property(object->properties, name);
        if (property && (property->kind != MAP_TEXT || *property->text) &&
            field->type != FIELD_OBJECT)
            json_object_set_new(into, field->name, property_to_json(property));
        free(name);
    }
}

/* `to` names the zone, and `to.region` or `to_region` the region. */
static json_t *destination_of(const struct map_object *object) {
    json_t *to = json_object();
    const struct map_property *zone = map_property(object->properties, "to");
    if (zone) json_object_set_new(to, "zone", property_to_json(zone));
    copy_properties(to, object, destination_shape.fields, "to.");
    copy_properties(to, object, destination_shape.fields, "to_");
    return to;
}

static json_t *entry_of(const struct map_object *object, const char *key, const char *actor) {
    json_t *entry = json_object();
    if (actor) json_object_set_new(entry, "actor", json_string(actor));
    copy_properties(entry, object, field_find(zone_shape.fields, key)->shape->fields, "");
    if (text_equal(key, "spawns") || object->shape.count < 2) {
        json_object_set_new(entry, "pos", point_to_json(object->centre));
    } else {
        json_t *points = json_array();
        for (uint32_t i = 0; i < object->shape.count; i++)
            json_array_append_new(points, point_to_json(object->shape.at[i]));
        json_object_set_new(entry, "points", points);
    }
    if (strcasecmp(object->class_name, "portal") == 0)
        json_object_set_new(entry, "to", destination_of(object));
    return entry;
}

/* An object whose class is an actor's id is a spawn of that actor. */
static void add_object(const struct content *content, json_t *zone,
                       const struct map_object *object) {
    const char *actor =
        content_find(content, KIND_ACTOR, object->class_name) ? object->class_name : NULL;
    const char *key = NULL;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (strcasecmp(sections[i].class_name, object->class_name) == 0) key = sections[i].key;
    }
    if (!key && !actor) return;
    if (key) actor = NULL;
    else key = "spawns";
    if (!json_object_get(zone, key)) json_object_set_new(zone, key, json_object());
    json_t *section = json_object_get(zone, key);
    const bool has_id = !id_fault(object->name, false);
    if (!actor && text_equal(key, "spawns") && content_find(content, KIND_ACTOR, object->name))
        actor = object->name;
    char *id = has_id && !json_object_get(section, object->name)
                   ? memory_copy_text(object->name)
                   : memory_format("%.48s_%u", has_id ? object->name : "object", object->id);
    json_object_set_new(section, id, entry_of(object, key, actor));
    free(id);
}

json_t *zone_add_map_objects(struct reader *reader, const json_t *written, void *value) {
    struct zone_def *zone = value;
    const char *name = text_at(written, "map");
    if (!name) return NULL;
    char *file = files_join(reader->load->folder, name);
    const uint32_t errors = reader->problems->errors;
    if (*name == '/')
        reader_error(reader, "map", "name the map from the game's folder, as in \"maps/town.tmj\"");
    else if (text_has_extension(name, ".json") && !text_starts_with(name, "maps/"))
        reader_error(reader, "map", "a map in JSON belongs under maps/, or it is read as content");
    else zone->map = map_load(reader->arena, file, reader->problems);
    free(file);
    if (!zone->map) {
        reader->load->incomplete |= reader->problems->errors > errors;
        return NULL;
    }
    reader->load->content->hash =
        hash_bytes(reader->load->content->hash, &zone->map->hash, sizeof zone->map->hash);
    json_t *expanded = json_pack(
        "{so}", "size", point_to_json((struct point){zone->map->width, zone->map->height}));
    if (zone->map->origin.x < 0 || zone->map->origin.y < 0)
        json_object_set_new(expanded, "origin", point_to_json(zone->map->origin));
    EACH (object, &zone->map->objects) add_object(reader->content, expanded, object);
    merge_patch(expanded, written);
    return expanded;
}

static bool is_section(const char *key) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (text_equal(sections[i].key, key)) return true;
    }
    return false;
}

bool zone_locate_in_map(const struct content *content, const char *path, struct problem *problem) {
    enum { KIND, ZONE, SECTION, ENTRY, STEPS };
    struct arena arena = {0};
    const char *keys[STEPS];
    int count = 0;
    for (struct path_step step; count < STEPS && path_next(&path, &step) && !step.is_index;)
        keys[count++] = arena_copy_span(&arena, step.key.bytes, step.key.length);
    const struct zone_def *zone =
        count == STEPS && kind_find(keys[KIND]) == KIND_ZONE && is_section(keys[SECTION])
            ? (const struct zone_def *)content_find(content, KIND_ZONE, keys[ZONE])
            : NULL;
    const struct map *map = zone ? zone->map : NULL;
    if (map) problem->file = map->file;
    for (uint32_t i = 0; map && !problem->line && i < map->objects.count; i++) {
        if (text_equal(map->objects.at[i].name, keys[ENTRY]))
            problem->line = map->objects.at[i].line;
    }
    if (problem->line) problem->column = 1;
    arena_free(&arena);
    return map != NULL;
}
