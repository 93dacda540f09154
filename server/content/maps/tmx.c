/* Tiled's XML, rebuilt in the shape of its JSON. Attributes stay text. */
#include <expat.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "content/maps/reading.h"

enum placing {
    IN_LIST,   /* appended to the parent's `key` */
    AS_MEMBER, /* set as the parent's `key` */
    AS_LAYER,  /* appended to the parent's layers, with `key` as its type */
    MERGED,    /* its children are the parent's, and so are the attributes of <data> */
    AS_FLAG,   /* sets the parent's `key` to true */
    AS_POINTS, /* sets the parent's `key` to its points */
    AS_CELL,   /* adds its id to the parent's text, as CSV */
};

/* The first row that matches counts. Any other element is passed over, with all that it holds. */
static const struct element {
    const char *parent; /* NULL for any */
    const char *name;
    enum placing placing;
    const char *key;
    const char *text_key; /* where its text goes */
} elements[] = {
    {"data", "tile", AS_CELL},
    {"chunk", "tile", AS_CELL},
    {"map", "tileset", IN_LIST, "tilesets"},
    {"template", "tileset", AS_MEMBER, "tileset"},
    {"template", "object", AS_MEMBER, "object"},
    {"tileset", "tile", IN_LIST, "tiles"},
    {"tileset", "tileoffset", AS_MEMBER, "tileoffset"},
    {"tileset", "image", AS_MEMBER, "image"},
    {"tile", "image", AS_MEMBER, "image"},
    {"tile", "objectgroup", AS_MEMBER, "objectgroup"},
    {NULL, "layer", AS_LAYER, "tilelayer"},
    {NULL, "objectgroup", AS_LAYER, "objectgroup"},
    {NULL, "group", AS_LAYER, "group"},
    {"layer", "data", MERGED, NULL, "data"},
    {"data", "chunk", IN_LIST, "chunks", "data"},
    {"objectgroup", "object", IN_LIST, "objects"},
    {"object", "ellipse", AS_FLAG, "ellipse"},
    {"object", "capsule", AS_FLAG, "capsule"},
    {"object", "point", AS_FLAG, "point"},
    {"object", "polygon", AS_POINTS, "polygon"},
    {"object", "polyline", AS_POINTS, "polyline"},
    {NULL, "properties", MERGED},
    {"properties", "property", IN_LIST, "properties", "value"},
};

struct level {
    const char *name, *text_key;
    json_t *json; /* NULL if what it holds is passed over */
    struct buffer text;
};

struct converter {
    XML_Parser parser;
    json_t *root;
    const char *refusal;
    uint32_t depth;
    struct level levels[MAP_DEPTH_MAX];
};

static void stop(struct converter *converter, const char *refusal) {
    converter->refusal = refusal;
    XML_StopParser(converter->parser, XML_FALSE);
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise) {
    for (; *attributes; attributes += 2) {
        if (text_equal(*attributes, name)) return attributes[1];
    }
    return otherwise;
}

static json_t *fill(const struct converter *converter, json_t *object, const char **attributes) {
    for (; *attributes; attributes += 2)
        json_object_set_new(object, attributes[0], json_string(attributes[1]));
    const json_int_t line = (json_int_t)XML_GetCurrentLineNumber(converter->parser);
    if (!json_object_get(object, LINE_KEY))
        json_object_set_new(object, LINE_KEY, json_integer(line));
    return object;
}

static json_t *append(json_t *parent, const char *key, json_t *item) {
    if (!json_is_array(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_array());
    json_array_append_new(json_object_get(parent, key), item);
    return item;
}

/* Returns the object that its children go into, if any. */
static json_t *place(const struct converter *converter, const struct element *element,
                     struct level *parent, const char **attributes) {
    json_t *made = NULL;
    switch (element->placing) {
    case IN_LIST:
        return append(parent->json, element->key, fill(converter, json_object(), attributes));
    case AS_MEMBER:
        made = fill(converter, json_object(), attributes);
        json_object_set_new(parent->json, element->key, made);
        return made;
    case AS_LAYER:
        made = append(parent->json, "layers", fill(converter, json_object(), attributes));
        json_object_set_new(made, "type", json_string(element->key));
        return made;
    case MERGED:
        return element->text_key ? fill(converter, parent->json, attributes) : parent->json;
    case AS_FLAG: json_object_set_new(parent->json, element->key, json_true()); break;
    case AS_POINTS:
        json_object_set_new(parent->json, element->key,
                            json_string(attribute(attributes, "points", "")));
        break;
    case AS_CELL: buffer_format(&parent->text, "%s,", attribute(attributes, "gid", "0")); break;
    }
    return NULL;
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct converter *converter = context;
    if (converter->depth == MAP_DEPTH_MAX) stop(converter, "elements nest too deep");
    if (converter->refusal) return;
    struct level *level = &converter->levels[converter->depth++];
    *level = (struct level){0};
    if (converter->depth == 1) {
        level->json = converter->root = fill(converter, json_object(), attributes);
        json_object_set_new(level->json, "type", json_string(name));
        level->name = text_at(level->json, "type");
        return;
    }
    struct level *parent = level - 1;
    for (size_t i = 0; parent->json && i < COUNT_OF(elements); i++) {
        const struct element *element = &elements[i];
        if (!text_equal(element->name, name) ||
            (element->parent && !text_equal(element->parent, parent->name)))
            continue;
        *level = (struct level){element->name, element->text_key,
                                place(converter, element, parent, attributes)};
        return;
    }
}

static void on_text(void *context, const char *text, int length) {
    struct converter *converter = context;
    struct level *level = &converter->levels[converter->depth - 1];
    if (level->text_key) buffer_add(&level->text, text, length);
}

static void on_end(void *context, const char *name) {
    (void)name;
    struct converter *converter = context;
    if (converter->refusal) return;
    struct level *level = &converter->levels[--converter->depth];
    if (level->text_key && !json_object_get(level->json, level->text_key))
        json_object_set_new(level->json, level->text_key, json_string(buffer_text(&level->text)));
    buffer_free(&level->text);
}

/* Old versions of Tiled wrote a DOCTYPE, but none declares entities, which can swell a file. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    if (has_declarations) stop(context, "a DOCTYPE with declarations is not allowed");
}

json_t *tmx_parse(struct span text, json_error_t *problem) {
    struct converter converter = {.parser = XML_ParserCreate(NULL)};
    if (!converter.parser) abort();
    XML_SetUserData(converter.parser, &converter);
    XML_SetElementHandler(converter.parser, on_start, on_end);
    XML_SetCharacterDataHandler(converter.parser, on_text);
    XML_SetStartDoctypeDeclHandler(converter.parser, on_doctype);
    if (XML_Parse(converter.parser, text.bytes, (int)text.length, XML_TRUE) != XML_STATUS_OK) {
        problem->line = (int)XML_GetCurrentLineNumber(converter.parser);
        problem->column = (int)XML_GetCurrentColumnNumber(converter.parser) + 1;
        snprintf(problem->text, sizeof problem->text, "%s",
                 converter.refusal ? converter.refusal
                                   : XML_ErrorString(XML_GetErrorCode(converter.parser)));
        json_decref(converter.root);
        converter.root = NULL;
    }
    while (converter.depth) buffer_free(&converter.levels[--converter.depth].text);
    XML_ParserFree(converter.parser);
    return converter.root;
}
