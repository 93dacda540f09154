/* Walks definitions by their shapes, as the reader does in the other direction. */
#include "content/catalog.h"

#include <sodium.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "content/catalog_zones.h"
#include "content/kinds.h"

struct writer {
    const struct content *content;
    struct buffer *out;
    bool with_grants;
    uint32_t secrets; /* how many were left out so far */
};

/* Every LIST has this layout. */
struct any_list {
    const char *at;
    uint32_t count;
};

static void write_shape(struct writer *writer, const struct shape *shape, const void *value);

static bool is_public(const struct definition *definition) {
    return kind_specs[definition->kind].shown && definition_is_shown(definition->kind, definition);
}

static void write_ref(struct writer *writer, const char *key, const struct definition *definition) {
    if (!definition) return;
    if (is_public(definition)) write_text(writer->out, key, definition->id);
    else writer->secrets++;
}

static void write_formula(struct writer *writer, const char *key, const struct formula *formula) {
    double number = 0;
    if (!formula) return;
    if (formula_is_literal(formula, &number)) {
        write_number(writer->out, key, number);
    } else if (formula_names_a_secret(formula, writer->content)) {
        write_null(writer->out, key);
        writer->secrets++;
    } else {
        write_text(writer->out, key, formula->text);
    }
}

/* A modifier with its stat or its condition left out would mislead, so all of it goes. */
static void write_entry(struct writer *writer, const struct shape *shape, const void *value) {
    const size_t start = writer->out->length;
    const uint32_t secrets = writer->secrets;
    write_object(writer->out, NULL);
    write_shape(writer, shape, value);
    write_object_end(writer->out);
    if (writer->secrets != secrets) writer->out->length = start;
    writer->secrets = secrets;
}

static void write_element(struct writer *writer, const struct field *field, const void *all,
                          uint32_t index) {
    struct buffer *out = writer->out;
    const void *shaped = field->shape ? (const char *)all + index * field->shape->size : NULL;
    switch (field->type) {
    case FIELD_REFS: {
        const struct definition *definition = ((const struct definition *const *)all)[index];
        if (is_public(definition)) write_text(out, NULL, definition->id);
        return;
    }
    case FIELD_NUMBERS: write_number(out, NULL, ((const double *)all)[index]); return;
    case FIELD_POINTS:
        catalog_write_point(out, NULL, ((const struct optional_point *)all)[index].at);
        return;
    case FIELD_AMOUNTS: {
        const struct amount *amount = (const struct amount *)all + index;
        const struct definition *of = amount->of;
        if (is_public(of)) write_formula(writer, of->id, amount->formula);
        return;
    }
    case FIELD_FORMULAS: {
        const struct named_formula *named = (const struct named_formula *)all + index;
        write_formula(writer, named->name, named->formula);
        return;
    }
    case FIELD_LIST:
    case FIELD_MAP:
        if (!shaped) return;
        if (field->type == FIELD_LIST) {
            write_entry(writer, field->shape, shaped);
            return;
        }
        write_object(out, *(const char *const *)shaped);
        write_shape(writer, field->shape, shaped);
        write_object_end(out);
        return;
    default: write_text(out, NULL, ((const char *const *)all)[index]);
    }
}

static void write_many(struct writer *writer, const struct field *field,
                       const struct any_list *list) {
    const bool is_keyed =
        field->type == FIELD_MAP || field->type == FIELD_AMOUNTS || field->type == FIELD_FORMULAS;
    const size_t start = writer->out->length;
    if (!list->count) return;
    (is_keyed ? write_object : write_array)(writer->out, field->name);
    const size_t opened = writer->out->length;
    for (uint32_t i = 0; i < list->count; i++) write_element(writer, field, list->at, i);
    if (writer->out->length == opened) writer->out->length = start;
    else (is_keyed ? write_object_end : write_array_end)(writer->out);
}

static bool is_zeroed(const char *bytes, size_t size) {
    return !size || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* A number with no default is 0 when it was left out, which its bounds may not even allow. */
static void write_amount(struct buffer *out, const struct field *field, double number) {
    if (number != 0 || field->fallback || field->required) write_number(out, field->name, number);
}

static void write_field(struct writer *writer, const struct field *field, const void *value) {
    struct buffer *out = writer->out;
    const char *key = field->name;
    switch (field->type) {
    case FIELD_BOOL:
        if (*(const bool *)value) write_bool(out, key, true);
        return;
    case FIELD_ACTION:
    case FIELD_ACTIONS:
        if (((const struct script *)value)->at) write_bool(out, key, true);
        return;
    case FIELD_WHOLE: write_amount(out, field, (double)*(const int64_t *)value); return;
    case FIELD_NUMBER: write_amount(out, field, *(const double *)value); return;
    case FIELD_SECONDS: write_amount(out, field, (double)*(const int64_t *)value / 1000); return;
    case FIELD_TEXT:
    case FIELD_WORD:
        if (*(const char *const *)value) write_text(out, key, *(const char *const *)value);
        return;
    case FIELD_META:
        if (*(const char *const *)value)
            write_raw(out, key, text_span(*(const char *const *)value));
        return;
    case FIELD_POINT:
        if (((const struct optional_point *)value)->given)
            catalog_write_point(out, key, ((const struct optional_point *)value)->at);
        return;
    case FIELD_REF: write_ref(writer, key, *(const struct definition *const *)value); return;
    case FIELD_CHOICE: write_text(out, key, field->choices[*(const unsigned *)value]); return;
    case FIELD_FORMULA: write_formula(writer, key, *(const struct formula *const *)value); return;
    case FIELD_OBJECT:
        if (!field->fallback && is_zeroed(value, field->shape->size)) return;
        write_object(out, key);
        write_shape(writer, field->shape, value);
        write_object_end(out);
        return;
    case FIELD_WORDS:
    case FIELD_NAMES:
    case FIELD_REFS:
    case FIELD_NUMBERS:
    case FIELD_POINTS:
    case FIELD_LIST:
    case FIELD_MAP:
    case FIELD_AMOUNTS:
    case FIELD_FORMULAS: write_many(writer, field, value); return;
    default: return;
    }
}

static void write_fields(struct writer *writer, const struct field *fields, const void *value) {
    EACH_FIELD (field, fields) {
        if (field->shown && (!field->is_grant || writer->with_grants))
            write_field(writer, field, (const char *)value + field->offset);
    }
}

static void write_shape(struct writer *writer, const struct shape *shape, const void *value) {
    write_fields(writer, shape->fields, value);
    if (shape->show) shape->show(writer->out, value);
}

static void write_kind(struct writer *writer, enum kind kind) {
    writer->with_grants = kind_specs[kind].shown == SHOWN_WITH_GRANTS;
    write_object(writer->out, kind_specs[kind].key);
    EACH_POINTER (definition, &writer->content->kinds[kind]) {
        if (!is_public(definition)) continue;
        write_object(writer->out, definition->id);
        write_fields(writer, definition_fields, definition);
        write_shape(writer, kind_specs[kind].shape, definition);
        write_object_end(writer->out);
    }
    write_object_end(writer->out);
}

struct catalog catalog_make(const struct content *content) {
    struct catalog catalog = {.content_hash = content->hash};
    struct writer writer = {.content = content, .out = &catalog.json};
    write_object(writer.out, NULL);
    write_integer(writer.out, "format", CATALOG_FORMAT);
    write_object(writer.out, "game");
    write_shape(&writer, &game_shape, &content->game);
    write_object_end(writer.out);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kind_specs[kind].shown) write_kind(&writer, kind);
    }
    unsigned char hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)catalog.json.bytes,
                       catalog.json.length, NULL, 0);
    sodium_bin2hex(catalog.hash, sizeof catalog.hash, hash, (sizeof catalog.hash - 1) / 2);
    write_text(writer.out, "hash", catalog.hash);
    write_object_end(writer.out);
    return catalog;
}

void catalog_free(struct catalog *catalog) {
    buffer_free(&catalog->json);
}
