/* Tables of fields, in Markdown. */
#include "base/array.h"
#include "base/text.h"
#include "content/content.h"
#include "content/kinds.h"
#include "tools/reference/reference.h"

static void add_kind(struct buffer *out, const char *before, enum kind kind, const char *after) {
    buffer_format(out, "%s%s%s", before, kind_specs[kind].noun, after);
}

static void add_bounds(struct buffer *out, const struct field *field, const char *unit) {
    char texts[2][NUMBER_TEXT_BYTES];
    if (field->max > 0)
        buffer_format(out, ", %s to %s%s", format_number(texts[0], field->min),
                      format_number(texts[1], field->max), unit);
    else if (field->min > 0) buffer_format(out, ", from %s", format_number(texts[0], field->min));
}

static void add_shape_link(struct buffer *out, const char *before, const struct shape *shape,
                           const char *after) {
    buffer_format(out, "%s[%ss](#", before, shape->title);
    for (const char *letter = shape->title; *letter; letter++)
        buffer_format(out, "%c", *letter == ' ' ? '-' : *letter);
    buffer_format(out, ")%s", after);
}

static void add_type(struct buffer *out, const struct field *field) {
    static const char *const names[FIELD_TYPE_COUNT] = {[FIELD_BOOL] = "true or false",
                                                        [FIELD_WHOLE] = "whole number",
                                                        [FIELD_NUMBER] = "number",
                                                        [FIELD_SECONDS] = "seconds",
                                                        [FIELD_TEXT] = "text",
                                                        [FIELD_POINT] = "`[x, y]`",
                                                        [FIELD_FORMULA] = "formula",
                                                        [FIELD_NAMES] = "list of names",
                                                        [FIELD_NUMBERS] = "list of numbers",
                                                        [FIELD_POINTS] = "list of pairs",
                                                        [FIELD_OBJECT] = "object",
                                                        [FIELD_ACTIONS] =
                                                            "list of [actions](#actions)",
                                                        [FIELD_WORD] = "name",
                                                        [FIELD_WORDS] = "list of names",
                                                        [FIELD_FORMULAS] = "formulas by name",
                                                        [FIELD_ACTION] = "one [action](#actions)",
                                                        [FIELD_META] = "any JSON",
                                                        [FIELD_ID] = "id",
                                                        [FIELD_ITEM] = "instance id, or item id",
                                                        [FIELD_JSON] = "JSON"};
    if (names[field->type]) buffer_add_text(out, names[field->type]);
    switch (field->type) {
    case FIELD_WHOLE:
    case FIELD_NUMBER:
    case FIELD_SECONDS: add_bounds(out, field, ""); break;
    case FIELD_TEXT: add_bounds(out, field, " characters"); break;
    case FIELD_REF: add_kind(out, "", field->kind, " id"); break;
    case FIELD_REFS: add_kind(out, "list of ", field->kind, " ids"); break;
    case FIELD_AMOUNTS: add_kind(out, "formulas by ", field->kind, " id"); break;
    case FIELD_LIST: add_shape_link(out, "list of ", field->shape, ""); break;
    case FIELD_MAP: add_shape_link(out, "", field->shape, " by id"); break;
    case FIELD_CHOICE:
        if (field->choices == moment_names) buffer_add_text(out, "name");
        for (size_t i = 0; field->choices != moment_names && field->choices[i]; i++)
            buffer_format(out, "%s`%s`", i ? ", " : "", field->choices[i]);
        break;
    default: break;
    }
}

void add_fields_heading(struct buffer *out, const char *first_column) {
    buffer_format(out, "\n| %s | type | meaning |\n| --- | --- | --- |\n", first_column);
}

void add_field_rows(struct buffer *out, const struct field *fields, const char *prefix) {
    EACH_FIELD (field, fields) {
        if (field->type == FIELD_OBJECT) {
            char *inner = memory_format("%s%s.", prefix, field->name);
            add_field_rows(out, field->shape->fields, inner);
            free(inner);
            continue;
        }
        buffer_format(out, "| `%s%s`%s%s | ", prefix, field->name, field->required ? "" : "?",
                      field->shown ? " †" : "");
        add_type(out, field);
        buffer_format(out, " | %s", field->doc);
        if (field->fallback && !text_equal(field->fallback, "\"\""))
            buffer_format(out, " Default: `%s`.", field->fallback);
        buffer_add_text(out, " |\n");
    }
}

void add_fields(struct buffer *out, const char *first_column, const struct field *fields) {
    if (!fields) return;
    add_fields_heading(out, first_column);
    add_field_rows(out, fields, "");
}
