/* A sheet with a row for each definition, and a column for each key. A heading is a path, such as
 * cost.mana or modifiers.0.stat. With no index, as in entries.item, each row adds to the list. */
#include <ctype.h>

#include "base/text.h"
#include "content/path.h"
#include "content/sheets/reading.h"

enum { SKIPPED_ENTRIES_MAX = 64 };

enum step_kind { STEP_KEY, STEP_INDEX, STEP_NEXT };

struct step {
    enum step_kind kind;
    const char *key;
    size_t index;
};

struct column {
    ARRAY(struct step) steps; /* none if it is not read */
    enum field_type type;
    bool adds;
};

/* What a path has led to. Below FIELD_JSON, the tables know nothing. */
struct spot {
    enum field_type type;
    const struct shape *shape;
};

static bool is_list(enum field_type type) {
    return type == FIELD_LIST || type == FIELD_ACTIONS;
}

static struct spot element_of(struct spot spot) {
    switch (spot.type) {
    case FIELD_LIST:
    case FIELD_MAP: return (struct spot){FIELD_OBJECT, spot.shape};
    case FIELD_AMOUNTS:
    case FIELD_FORMULAS: return (struct spot){FIELD_FORMULA};
    case FIELD_REFS:
    case FIELD_NAMES:
    case FIELD_WORDS: return (struct spot){FIELD_TEXT};
    default: return (struct spot){FIELD_JSON};
    }
}

/* "Max stacks" is max_stacks. */
static const struct field *find_field(struct sheet *sheet, const struct shape *shape,
                                      const char *written) {
    char *name = arena_copy_text(&sheet->arena, written);
    for (char *at = name; *at; at++) *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    const struct field *field = field_find(shape->fields, name);
    return field || shape != kind_specs[sheet->kind].shape ? field
                                                           : field_find(definition_fields, name);
}

static struct spot add_step(struct sheet *sheet, struct column *column, struct spot spot,
                            const char *word) {
    uint64_t index = 0;
    if (column->steps.count && text_to_unsigned(word, &index)) {
        array_push(&column->steps, (struct step){STEP_INDEX, .index = index});
        return element_of(spot);
    }
    if (is_list(spot.type)) {
        array_push(&column->steps, (struct step){STEP_NEXT});
        column->adds = true;
        spot = element_of(spot);
    }
    const struct field *field =
        spot.type == FIELD_OBJECT && spot.shape ? find_field(sheet, spot.shape, word) : NULL;
    array_push(&column->steps, (struct step){STEP_KEY, field ? field->name : word});
    if (!field) return element_of(spot);
    return (struct spot){field->type == FIELD_META ? FIELD_JSON : field->type, field->shape};
}

static struct column read_heading(struct sheet *sheet, const struct cell *heading) {
    struct column column = {0};
    struct spot spot = {FIELD_OBJECT, kind_specs[sheet->kind].shape};
    char *rest = arena_copy_text(&sheet->arena, heading->text);
    while (rest && column.steps.count <= SHEET_PATH_STEPS_MAX) {
        const char *word = text_trim(strsep(&rest, ".[]"));
        if (*word) spot = add_step(sheet, &column, spot, word);
    }
    if (column.steps.count > SHEET_PATH_STEPS_MAX) {
        sheet_error(sheet, heading, "a heading has at most %d parts", SHEET_PATH_STEPS_MAX);
        array_free(&column.steps);
    }
    column.type = spot.type;
    return column;
}

struct filling {
    struct sheet *sheet;
    ARRAY(const json_t *) grown; /* the lists to which this row has added */
};

static size_t index_for_row(struct filling *filling, const json_t *list) {
    EACH_POINTER (grown, &filling->grown) {
        if (grown == list) return json_array_size(list) - 1;
    }
    array_push(&filling->grown, list);
    return json_array_size(list);
}

/* Returns the member that `step` names, which becomes `fresh` if there is none. NULL if `holder`
 * cannot have it. */
static json_t *step_into(struct filling *filling, json_t *holder, struct step step, json_t *fresh) {
    struct buffer *path = &filling->sheet->path;
    if (step.kind == STEP_KEY ? !json_is_object(holder) : !json_is_array(holder)) return NULL;
    if (step.kind == STEP_KEY) {
        path_add_key(path, step.key);
        if (!json_object_get(holder, step.key)) json_object_set(holder, step.key, fresh);
        return json_object_get(holder, step.key);
    }
    const size_t index = step.kind == STEP_NEXT ? index_for_row(filling, holder) : step.index;
    if (index > SKIPPED_ENTRIES_MAX + json_array_size(holder)) return NULL;
    while (json_array_size(holder) <= index) json_array_append_new(holder, json_null());
    if (json_is_null(json_array_get(holder, index))) json_array_set(holder, index, fresh);
    path_add_index(path, index);
    return json_array_get(holder, index);
}

static void put_cell(struct filling *filling, json_t *definition, const struct column *column,
                     const struct cell *cell) {
    struct sheet *sheet = filling->sheet;
    json_t *value = sheet_value(sheet, cell, column->type);
    if (!value) return;
    const size_t mark = sheet->path.length;
    json_t *at = definition;
    for (uint32_t i = 0; at && i < column->steps.count; i++) {
        json_t *fresh = i + 1 == column->steps.count               ? json_incref(value)
                        : column->steps.at[i + 1].kind == STEP_KEY ? json_object()
                                                                   : json_array();
        at = step_into(filling, at, column->steps.at[i], fresh);
        json_decref(fresh);
        source_note_place(sheet->source, buffer_text(&sheet->path), cell->offset);
    }
    if (!json_equal(at, value))
        sheet_error(
            sheet, cell,
            at ? "another cell has already given this key a different value"
               : "this column's heading does not fit the others; number a list's entries in order");
    sheet->path.length = mark;
    json_decref(value);
}

/* Numbered columns may start at 1, or be left empty. */
static void close_gaps(json_t *value) {
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        if (!text_equal(key, "meta")) close_gaps(member);
    }
    for (size_t i = json_array_size(value); i-- > 0;) {
        if (json_is_null(json_array_get(value, i))) json_array_remove(value, i);
        else close_gaps(json_array_get(value, i));
    }
}

struct layout {
    ARRAY(struct column) columns;
    uint32_t id_column;
    bool adds, has_indexes;
};

static struct layout read_header(struct sheet *sheet, uint32_t id_column) {
    struct layout layout = {.id_column = id_column};
    EACH (heading, sheet->header) {
        const uint32_t index = layout.columns.count;
        const bool is_read = index != id_column && !sheet_is_note(heading->text);
        const struct column column = is_read ? read_heading(sheet, heading) : (struct column){0};
        array_push(&layout.columns, column);
        layout.adds |= column.adds;
        EACH (step, &column.steps) layout.has_indexes |= step->kind == STEP_INDEX;
        if (column.steps.count && column.type != FIELD_TEXT) sheet_note_marks(sheet, index);
    }
    return layout;
}

/* The id that a row adds to, or NULL. `last` is that of the row above. */
static const char *find_owner(struct sheet *sheet, const struct layout *layout,
                              const struct row *row, const char *last, json_t *section) {
    const struct cell id = sheet_cell(row, layout->id_column);
    if (layout->adds && last && (!*id.text || text_equal(id.text, last))) return last;
    if (!*id.text) {
        sheet_error(sheet, &id, "this row has no id");
        return NULL;
    }
    sheet->path.length = 0;
    path_add_key(&sheet->path, kind_specs[sheet->kind].key);
    path_add_key(&sheet->path, id.text);
    if (json_object_get(section, id.text)) {
        struct problem earlier = {0};
        source_locate(sheet->source, buffer_text(&sheet->path), 0, &earlier);
        sheet_error(sheet, &id, "'%.80s' is repeated; it is also on line %u", id.text,
                    earlier.line);
        return NULL;
    }
    json_object_set_new(section, id.text, json_object());
    source_note_place(sheet->source, buffer_text(&sheet->path), id.offset);
    return id.text;
}

static bool has_content(const struct sheet *sheet, const struct layout *layout,
                        const struct row *row) {
    const char *id = sheet_cell(row, layout->id_column).text;
    bool is_header = true;
    bool is_filled = *id != '\0';
    for (uint32_t i = 0; i < row->count; i++) {
        const char *heading = sheet_cell(sheet->header, i).text;
        is_header &= text_equal(row->at[i].text, heading);
        is_filled |= *row->at[i].text && !sheet_is_note(heading);
    }
    return is_filled && !is_header && !sheet_is_note(id);
}

void sheet_read_definitions(struct sheet *sheet, uint32_t id_column, json_t *section) {
    struct layout layout = read_header(sheet, id_column);
    struct filling filling = {sheet};
    const char *owner = NULL;
    EACH (row, &sheet->grid.rows) {
        if (row <= sheet->header || !has_content(sheet, &layout, row) ||
            !sheet_check_width(sheet, row))
            continue;
        owner = find_owner(sheet, &layout, row, owner, section);
        filling.grown.count = 0;
        for (uint32_t i = 0; owner && i < row->count && i < layout.columns.count; i++) {
            if (*row->at[i].text && layout.columns.at[i].steps.count)
                put_cell(&filling, json_object_get(section, owner), &layout.columns.at[i],
                         &row->at[i]);
        }
    }
    const char *id = NULL;
    json_t *definition = NULL;
    json_object_foreach(layout.has_indexes ? section : NULL, id, definition) close_gaps(definition);
    EACH (column, &layout.columns) array_free(&column->steps);
    array_free(&layout.columns);
    array_free(&filling.grown);
}
