/* questd schema: JSON Schema, draft 7, from the content tables.
 *
 * What `extends` or a map supplies need not be written, so the keys that a shape may have and those
 * that it must have are told apart. The second hold only for what is written whole. */
#include "tools/schema.h"

#include <math.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "content/kinds.h"
#include "game/world.h"
#include "tools/cli.h"

/* Spelled by what ASCII it leaves out, since validators do not agree on \p{L}. */
#define ID_PATTERN \
    "^[^\\x00-\\x40\\x5b-\\x60\\x7b-\\x7f][^\\x00-\\x2c\\x2f\\x3a-\\x40\\x5b-\\x5e\\x60\\x7b-" \
    "\\x7f]*$"

static json_t *keys_of(json_t *parts, const struct field *fields, const struct field *shared);

static json_t *of_type(const char *type) {
    return json_pack("{ss}", "type", type);
}

/* A reference is a URI, which cannot hold the spaces that a title may. */
static json_t *ref(const char *name) {
    struct buffer uri = {0};
    for (; *name; name++) {
        if (*name == ' ') buffer_format(&uri, "%%20");
        else buffer_add(&uri, name, 1);
    }
    json_t *reference = json_pack("{ss+}", "$ref", "#/definitions/", buffer_text(&uri));
    buffer_free(&uri);
    return reference;
}

static json_t *list_of(json_t *element) {
    return json_pack("{ssso}", "type", "array", "items", element);
}

static json_t *map_of(json_t *element) {
    return json_pack("{sssoso}", "type", "object", "propertyNames", ref("id"),
                     "additionalProperties", element);
}

static json_t *number_in_bounds(const char *type, const struct field *field) {
    json_t *schema = of_type(type);
    if (isfinite(field->min)) json_object_set_new(schema, "minimum", json_real(field->min));
    if (field->max > 0) json_object_set_new(schema, "maximum", json_real(field->max));
    return schema;
}

static json_t *point(void) {
    return json_pack("{sssosisi}", "type", "array", "items", of_type("number"), "minItems", 2,
                     "maxItems", 2);
}

static json_t *formula(void) {
    return json_pack("{s[sss]}", "type", "string", "number", "boolean");
}

/* `null` is the same as leaving a key out, and removes one that is inherited. */
static json_t *or_null(json_t *schema) {
    json_t *type = json_object_get(schema, "type");
    if (json_is_string(type)) json_object_set_new(schema, "type", json_pack("[Os]", type, "null"));
    else json_array_append_new(type, json_string("null"));
    json_array_append_new(json_object_get(schema, "enum"), json_null());
    return schema;
}

/* What must be there, in it and in the objects that it holds. Lists see to their own. */
static json_t *needs_of(const struct field *fields) {
    json_t *required = json_array();
    json_t *inner = json_object();
    EACH_FIELD (field, fields) {
        if (field->required) json_array_append_new(required, json_string(field->name));
        json_t *needs = field->type == FIELD_ACTION ? ref("action_needs")
                        : field->type == FIELD_OBJECT || field->type == FIELD_MAP
                            ? needs_of(field->shape->fields)
                            : NULL;
        if (json_object_size(needs) && field->type == FIELD_MAP)
            json_object_set_new(inner, field->name,
                                json_pack("{sO}", "additionalProperties", needs));
        else if (json_object_size(needs)) json_object_set(inner, field->name, needs);
        json_decref(needs);
    }
    json_t *schema = json_object();
    if (json_array_size(required)) json_object_set(schema, "required", required);
    if (json_object_size(inner)) json_object_set(schema, "properties", inner);
    json_decref(required);
    json_decref(inner);
    return schema;
}

/* A shape with a title is written once, among the parts. */
static json_t *shape_of(json_t *parts, const struct shape *shape) {
    const char *title = shape->title;
    if (title && !json_object_get(parts, title)) {
        json_object_set_new(parts, title, json_true());
        json_object_set_new(parts, title, keys_of(parts, shape->fields, NULL));
    }
    json_t *schema =
        title ? json_pack("{s[o]}", "allOf", ref(title)) : keys_of(parts, shape->fields, NULL);
    json_object_set_new(schema, "type", json_string("object"));
    return schema;
}

static json_t *choice_of(const char *const *choices) {
    json_t *names = json_array();
    for (; *choices; choices++) json_array_append_new(names, json_string(*choices));
    return json_pack("{so}", "enum", names);
}

static json_t *value_of(json_t *parts, const struct field *field) {
    switch (field->type) {
    case FIELD_BOOL: return of_type("boolean");
    case FIELD_WHOLE: return number_in_bounds("integer", field);
    case FIELD_NUMBER:
    case FIELD_SECONDS: return number_in_bounds("number", field);
    case FIELD_TEXT:
    case FIELD_WORD:
    case FIELD_REF: return of_type("string");
    case FIELD_POINT: return point();
    case FIELD_CHOICE: return choice_of(field->choices);
    case FIELD_FORMULA: return formula();
    case FIELD_WORDS:
    case FIELD_NAMES:
    case FIELD_REFS: return list_of(of_type("string"));
    case FIELD_NUMBERS: return list_of(number_in_bounds("number", field));
    case FIELD_POINTS: return list_of(point());
    case FIELD_FORMULAS:
    case FIELD_AMOUNTS: return map_of(or_null(formula()));
    case FIELD_OBJECT: return shape_of(parts, field->shape);
    case FIELD_MAP: return map_of(or_null(shape_of(parts, field->shape)));
    case FIELD_LIST:
        return list_of(json_pack("{s[oo]}", "allOf", shape_of(parts, field->shape),
                                 needs_of(field->shape->fields)));
    case FIELD_ACTION: return json_pack("{sss[o]}", "type", "object", "allOf", ref("action"));
    case FIELD_ACTIONS:
        return list_of(
            json_pack("{sss[oo]}", "type", "object", "allOf", ref("action"), ref("action_needs")));
    default: return json_object();
    }
}

static void add_keys(json_t *parts, json_t *keys, const struct field *fields) {
    EACH_FIELD (field, fields) {
        json_t *schema = or_null(value_of(parts, field));
        json_object_set_new(schema, "description", json_string(field->doc));
        if (field->fallback)
            json_object_set_new(schema, "default",
                                json_loads(field->fallback, JSON_DECODE_ANY, NULL));
        json_object_set_new(keys, field->name, schema);
    }
}

static json_t *keys_of(json_t *parts, const struct field *fields, const struct field *shared) {
    json_t *keys = json_object();
    add_keys(parts, keys, shared);
    add_keys(parts, keys, fields);
    return json_pack("{sosb}", "properties", keys, "additionalProperties", false);
}

static json_t *when_doing(const char *name, json_t *then) {
    return json_pack("{s{sss{s{ss}}s[s]}so}", "if", "type", "object", "properties", "do", "const",
                     name, "required", "do", "then", then);
}

static void add_actions(json_t *parts) {
    json_t *names = json_array();
    json_t *docs = json_array();
    json_t *keys = json_array();
    json_t *needs = json_array();
    for (const struct action_spec *const *at = game_vocabulary.actions; *at; at++) {
        const struct field *fields = (*at)->arguments.fields;
        json_array_append_new(names, json_string((*at)->name));
        json_array_append_new(docs, json_string((*at)->doc));
        json_array_append_new(keys, when_doing((*at)->name, keys_of(parts, fields, action_fields)));
        json_array_append_new(needs, when_doing((*at)->name, needs_of(fields)));
    }
    json_object_set_new(parts, "action",
                        json_pack("{s{s{soso}}so}", "properties", "do", "enum", names,
                                  "enumDescriptions", docs, "allOf", keys));
    json_object_set_new(parts, "action_needs",
                        json_pack("{s[s]so}", "required", "do", "allOf", needs));
}

static json_t *kind_of(json_t *parts, const struct kind_spec *spec) {
    json_t *definition = keys_of(parts, spec->shape->fields, definition_fields);
    json_t *is_partial = json_pack("[{s[s]}]", "required", "extends");
    if (spec->shape->expand)
        json_array_append_new(is_partial, json_pack("{s[s]}", "required", "map"));
    json_object_set_new(definition, "type", json_string("object"));
    json_object_set_new(definition, "if", json_pack("{so}", "anyOf", is_partial));
    json_object_set_new(definition, "else", needs_of(spec->shape->fields));
    json_t *section = map_of(definition);
    json_object_set_new(section, "description", json_string(spec->doc));
    return section;
}

static int add_text(const char *text, size_t length, void *out) {
    buffer_add(out, text, length);
    return 0;
}

void schema_write(struct buffer *out) {
    json_t *parts = json_pack("{s{sssi}}", "id", "pattern", ID_PATTERN, "maxLength", ID_BYTES_MAX);
    json_t *sections = json_pack("{sos{sss[oo]}}", "$schema", of_type("string"), "game",
                                 "description", "The game's own settings.", "allOf",
                                 shape_of(parts, &game_shape), needs_of(game_shape.fields));
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        json_object_set_new(sections, kind_specs[kind].key, kind_of(parts, &kind_specs[kind]));
    add_actions(parts);
    /* The two `allow` keys are for VS Code. */
    json_t *schema = json_pack(
        "{sssssbsbsssosbso}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
        "A file of a questd game", "allowComments", true, "allowTrailingCommas", true, "type",
        "object", "properties", sections, "additionalProperties", false, "definitions", parts);
    json_dump_callback(schema, add_text, out, JSON_COMPACT | JSON_REAL_PRECISION(16));
    json_decref(schema);
}

static int run_schema(const struct invocation *invocation) {
    (void)invocation;
    struct buffer out = {0};
    schema_write(&out);
    cli_print(&out);
    return EXIT_DONE;
}

const struct subcommand schema_subcommand = {
    .name = "schema",
    .operands = "",
    .summary = "print the JSON Schema of a game's files",
    .details = "Prints a JSON Schema (draft 7) with which an editor completes and checks a game's "
               "files.\nAfter upgrading questd, write it again:\n\n"
               "  questd schema > GAME/.vscode/questd.schema.json",
    .options = 1U << OPTION_JSON,
    .run = run_schema,
};
