/* Custom properties, flattened into one list. */
#include "base/text.h"
#include "content/maps/reading.h"

struct collector {
    struct reading *reading;
    struct part owner;
    ARRAY(struct map_property) list;
};

const struct map_property *map_property(struct map_properties properties, const char *name) {
    EACH (property, &properties) {
        if (text_equal(property->name, name)) return property;
    }
    return NULL;
}

static void put(struct collector *collector, struct map_property property) {
    property.name = part_keep(collector->reading, collector->owner, property.name);
    property.text = part_keep(collector->reading, collector->owner, property.text);
    EACH (listed, &collector->list) {
        if (!text_equal(listed->name, property.name)) continue;
        *listed = property;
        return;
    }
    if (collector->list.count < MAP_PROPERTIES_MAX) array_push(&collector->list, property);
    else
        part_report(collector->reading, collector->owner, "over the limit of %d properties",
                    MAP_PROPERTIES_MAX);
}

/* NULL if it is too long, which also bounds how deep classes nest. Otherwise text to free. */
static char *full_name(struct collector *collector, const char *outer, const char *key) {
    if (!outer && strlen(key) <= MAP_NAME_BYTES_MAX) return memory_copy_text(key);
    if (outer && strlen(outer) + strlen(key) < MAP_NAME_BYTES_MAX)
        return memory_format("%s.%s", outer, key);
    part_report(collector->reading, collector->owner,
                "a property's name is over the limit of %d bytes", MAP_NAME_BYTES_MAX);
    return NULL;
}

static void add_value(struct collector *collector, const char *name, const json_t *value) {
    if (json_is_string(value))
        put(collector, (struct map_property){name, MAP_TEXT, json_string_value(value)});
    if (json_is_number(value))
        put(collector, (struct map_property){name, MAP_NUMBER, "", json_number_value(value)});
    if (json_is_boolean(value))
        put(collector, (struct map_property){name, MAP_BOOLEAN, "", json_is_true(value)});
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, key, member) {
        char *inner = full_name(collector, name, key);
        if (inner) add_value(collector, inner, member);
        free(inner);
    }
}

static void add_all(struct collector *collector, struct part owner, const char *outer);

static void add_typed(struct collector *collector, struct part part, const char *name) {
    struct reading *reading = collector->reading;
    const char *type = part_text(reading, part, "type");
    const json_t *value = json_object_get(part.json, "value");
    if (text_equal(type, "int") || text_equal(type, "float") || text_equal(type, "object")) {
        double number = 0;
        if (!read_loose_number(value, &number))
            part_report(reading, part, "the property '%s' must be a number", name);
        put(collector, (struct map_property){name, MAP_NUMBER, "", number});
    } else if (text_equal(type, "bool")) {
        put(collector,
            (struct map_property){name, MAP_BOOLEAN, "", part_flag(reading, part, "value")});
    } else if (text_equal(type, "class") && !json_is_object(value)) {
        add_all(collector, part, name);
    } else if (!text_equal(type, "list")) {
        add_value(collector, name, value);
    }
}

static void add_all(struct collector *collector, struct part owner, const char *outer) {
    struct part item;
    for (size_t i = 0; part_item(collector->reading, owner, "properties", i, &item); i++) {
        char *name = full_name(collector, outer, part_text(collector->reading, item, "name"));
        if (name) add_typed(collector, item, name);
        free(name);
    }
}

struct map_properties properties_read(struct reading *reading, struct part part,
                                      struct map_properties inherited) {
    if (!part_has(part, "properties")) return inherited;
    struct collector collector = {reading, part};
    EACH (property, &inherited) array_push(&collector.list, *property);
    /* Before version 1.2, Tiled wrote them as one object. */
    const json_t *old = json_object_get(part.json, "properties");
    if (json_is_object(old)) add_value(&collector, NULL, old);
    else add_all(&collector, part, NULL);
    const uint32_t count =
        part_spend(reading, part, collector.list.count) ? collector.list.count : 0;
    const struct map_properties properties = {
        arena_copy(reading->arena, collector.list.at, count * sizeof *collector.list.at), count};
    array_free(&collector.list);
    return properties;
}
