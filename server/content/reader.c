/* Fills structs from JSON, as their shapes say. It reports each mistake and reads on. */
#include "content/reader.h"

#include <assert.h>
#include <utf8proc.h>

#include "base/number.h"
#include "content/kinds.h"
#include "content/path.h"

enum { LIST_ENTRIES_MAX = 100000, NAMES_COMPARED_MAX = 5000000, SHAPE_FIELDS_MAX = 96 };

/* Every LIST has this layout. */
struct any_list {
    char *at;
    uint32_t count;
};

typedef void read_function(struct reader *reader, const json_t *value, const struct field *field,
                           void *into);

static bool expect(struct reader *reader, bool holds, const char *wanted, const json_t *value) {
    if (!holds)
        reader_error(reader, NULL, "expected %s, not %s", wanted, describe_json_type(value));
    return holds;
}

static bool is_letter(utf8proc_int32_t character, bool first) {
    const utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU &&
           category <= (first ? UTF8PROC_CATEGORY_LO : UTF8PROC_CATEGORY_ND);
}

const char *id_fault(const char *id, bool word) {
    if (!*id) return "an id cannot be empty";
    if (strlen(id) > ID_BYTES_MAX) return "an id is at most 64 bytes long";
    for (const char *at = id; *at;) {
        utf8proc_int32_t character = 0;
        const utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &character);
        if (length <= 0) return "an id must be UTF-8";
        if (at == id && !is_letter(character, true)) return "an id starts with a letter";
        if (!is_letter(character, false) && *at != '_' && (word || !strchr("-.", *at)))
            return word ? "formulas spell this id, so it has only letters, digits and _"
                        : "an id has only letters, digits, _, - and .";
        at += length;
    }
    return NULL;
}

bool reader_may_hint(struct reader *reader, size_t names) {
    if (!reader->load) return true;
    reader->load->names_compared += names;
    return reader->load->names_compared <= NAMES_COMPARED_MAX;
}

void reader_offer_ids(struct reader *reader, enum kind kind, struct nearest *nearest) {
    if (!reader_may_hint(reader, reader->content->kinds[kind].count)) return;
    EACH_POINTER (definition, &reader->content->kinds[kind]) nearest_offer(nearest, definition->id);
}

const void *reader_find(struct reader *reader, enum kind kind, const char *id,
                        struct error *error) {
    const void *found =
        kind == KIND_TAG ? tags_intern(reader, id) : content_find(reader->content, kind, id);
    if (found) return found;
    if (kind == KIND_ITEM && content_find(reader->content, KIND_CURRENCY, id)) {
        error_set(error, ERROR_NOT_FOUND, NULL, "'%s' is a currency, not an item", id);
        return NULL;
    }
    struct nearest nearest = {.wanted = id};
    reader_offer_ids(reader, kind, &nearest);
    error_set(error, ERROR_NOT_FOUND, NULL, "unknown %s '%.80s'%s", kind_specs[kind].noun, id,
              nearest_hint(&nearest));
    return NULL;
}

static const void *find_or_report(struct reader *reader, enum kind kind, const char *id) {
    struct error error;
    const void *found = reader_find(reader, kind, id, &error);
    if (!found && !(reader->load && reader->load->incomplete))
        reader_error(reader, NULL, "%s", error.message);
    return found;
}

static bool in_bounds(struct reader *reader, double number, const struct field *field,
                      double limit) {
    const double max = field->max > 0 ? field->max : limit;
    char texts[2][NUMBER_TEXT_BYTES];
    if (number >= field->min && number <= max) return true;
    reader_error(reader, NULL, "must be at %s %s, not %s", number > max ? "most" : "least",
                 format_number(texts[0], number > max ? max : field->min),
                 format_number(texts[1], number));
    return false;
}

static void read_bool(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    (void)field;
    if (expect(reader, json_is_boolean(value), "true or false", value))
        *(bool *)into = json_is_true(value);
}

static void read_whole(struct reader *reader, const json_t *value, const struct field *field,
                       void *into) {
    if (!expect(reader, json_is_number(value), "a whole number", value)) return;
    if (!in_bounds(reader, json_number_value(value), field, (double)WHOLE_MAX)) return;
    if (!read_whole_number(value, into))
        reader_error(reader, NULL, "expected a whole number, not %g", json_number_value(value));
}

static void read_number(struct reader *reader, const json_t *value, const struct field *field,
                        void *into) {
    if (expect(reader, json_is_number(value), "a number", value) &&
        in_bounds(reader, json_number_value(value), field, INFINITY))
        *(double *)into = json_number_value(value);
}

static void read_seconds(struct reader *reader, const json_t *value, const struct field *field,
                         void *into) {
    if (expect(reader, json_is_number(value), "a number of seconds", value) &&
        in_bounds(reader, json_number_value(value), field, (double)DURATION_MAX_MS / 1000))
        *(int64_t *)into = number_seconds_to_ms(json_number_value(value));
}

static void read_text(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    (void)field;
    if (!expect(reader, json_is_string(value), "text", value)) return;
    if (json_string_length(value) > TEXT_BYTES_MAX)
        reader_error(reader, NULL, "text is at most %d bytes long", TEXT_BYTES_MAX);
    else *(const char **)into = arena_copy_text(reader->arena, json_string_value(value));
}

const char *reader_word(struct reader *reader, const char *text) {
    char *word = name_map_get(&reader->content->words, text);
    if (word) return word;
    word = arena_copy_text(reader->arena, text);
    if (reader->load) name_map_put(&reader->load->content->words, word, word);
    return word;
}

static void read_word(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    (void)field;
    if (!expect(reader, json_is_string(value), "a name", value)) return;
    const char *fault = id_fault(json_string_value(value), false);
    if (fault) reader_error(reader, NULL, "%s", fault);
    else *(const char **)into = reader_word(reader, json_string_value(value));
}

static void read_position(struct reader *reader, const json_t *value, const struct field *field,
                          void *into) {
    (void)field;
    struct optional_point *point = into;
    point->given = read_point(value, &point->at);
    if (!point->given) reader_error(reader, NULL, "expected two numbers, such as [3, 4]");
}

static void read_ref(struct reader *reader, const json_t *value, const struct field *field,
                     void *into) {
    if (expect(reader, json_is_string(value), "an id", value))
        *(const void **)into = find_or_report(reader, field->kind, json_string_value(value));
}

static void read_choice(struct reader *reader, const json_t *value, const struct field *field,
                        void *into) {
    if (!expect(reader, json_is_string(value), "text", value)) return;
    struct nearest nearest = {.wanted = json_string_value(value)};
    struct buffer all = {0};
    unsigned choice = 0;
    for (; field->choices[choice] && !text_equal(field->choices[choice], nearest.wanted);
         choice++) {
        nearest_offer(&nearest, field->choices[choice]);
        buffer_format(&all, "%s%s", choice ? ", " : "", field->choices[choice]);
    }
    if (field->choices[choice]) *(unsigned *)into = choice;
    else
        reader_error(reader, NULL, "'%.80s' is not one of %s%s", nearest.wanted, buffer_text(&all),
                     nearest_hint(&nearest));
    buffer_free(&all);
}

static void read_formula(struct reader *reader, const json_t *value, const struct field *field,
                         void *into) {
    (void)field;
    *(const struct formula **)into = reader_read_formula(reader, value, NULL);
}

static void read_object(struct reader *reader, const json_t *value, const struct field *field,
                        void *into) {
    reader_read_shape(reader, value, field->shape, NULL, into);
}

static void read_actions(struct reader *reader, const json_t *value, const struct field *field,
                         void *into) {
    (void)field;
    reader_read_script(reader, value, into);
}

static void read_action(struct reader *reader, const json_t *value, const struct field *field,
                        void *into) {
    (void)field;
    reader_read_one_action(reader, value, into);
}

static void read_meta(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    (void)field;
    struct buffer text = {0};
    write_canonical(&text, NULL, value);
    *(const char **)into = arena_copy_span(reader->arena, text.bytes, text.length);
    buffer_free(&text);
}

static bool start_list(struct reader *reader, size_t count, size_t size, struct any_list *list) {
    if (count > LIST_ENTRIES_MAX)
        reader_error(reader, NULL, "over the limit of %d entries", LIST_ENTRIES_MAX);
    else list->at = arena_new(reader->arena, count, size);
    return list->at != NULL;
}

static void read_each(struct reader *reader, const json_t *value, const struct field *field,
                      read_function *read, size_t size, struct any_list *list) {
    if (!expect(reader, json_is_array(value), "a list", value) ||
        !start_list(reader, json_array_size(value), size, list))
        return;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const size_t mark = path_add_index(&reader->path, i);
        char *element = list->at + list->count * size;
        read(reader, json_array_get(value, i), field, element);
        const bool is_pointer = read == read_ref || read == read_text || read == read_word;
        if (!is_pointer || *(void **)element) list->count++;
        reader->path.length = mark;
    }
}

static void read_refs(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    read_each(reader, value, field, read_ref, sizeof(void *), into);
}

static void read_names(struct reader *reader, const json_t *value, const struct field *field,
                       void *into) {
    read_each(reader, value, field, read_text, sizeof(char *), into);
}

static void read_words(struct reader *reader, const json_t *value, const struct field *field,
                       void *into) {
    read_each(reader, value, field, read_word, sizeof(char *), into);
}

static void read_numbers(struct reader *reader, const json_t *value, const struct field *field,
                         void *into) {
    read_each(reader, value, field, read_number, sizeof(double), into);
}

static void read_points(struct reader *reader, const json_t *value, const struct field *field,
                        void *into) {
    read_each(reader, value, field, read_position, sizeof(struct optional_point), into);
}

static void read_list(struct reader *reader, const json_t *value, const struct field *field,
                      void *into) {
    read_each(reader, value, field, read_object, field->shape->size, into);
}

static void read_map(struct reader *reader, const json_t *value, const struct field *field,
                     void *into) {
    struct any_list *list = into;
    if (!expect(reader, json_is_object(value), "an object whose keys are ids", value) ||
        !start_list(reader, json_object_size(value), field->shape->size, list))
        return;
    const char *id = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, id, member) {
        const size_t mark = path_add_key(&reader->path, id);
        char *element = list->at + list->count++ * field->shape->size;
        if (id_fault(id, false)) reader_error(reader, NULL, "%s", id_fault(id, false));
        *(const char **)element = arena_copy_text(reader->arena, id);
        reader_read_shape(reader, member, field->shape, NULL, element);
        reader->path.length = mark;
    }
}

static void read_amounts(struct reader *reader, const json_t *value, const struct field *field,
                         void *into) {
    struct any_list *list = into;
    if (!expect(reader, json_is_object(value), "an object whose keys are ids", value) ||
        !start_list(reader, json_object_size(value), sizeof(struct amount), list))
        return;
    const char *id = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, id, member) {
        const size_t mark = path_add_key(&reader->path, id);
        const struct amount amount = {find_or_report(reader, field->kind, id),
                                      reader_read_formula(reader, member, NULL)};
        if (amount.of && amount.formula) ((struct amount *)list->at)[list->count++] = amount;
        reader->path.length = mark;
    }
}

static void read_formulas(struct reader *reader, const json_t *value, const struct field *field,
                          void *into) {
    (void)field;
    struct any_list *list = into;
    if (!expect(reader, json_is_object(value), "an object whose keys are names", value) ||
        !start_list(reader, json_object_size(value), sizeof(struct named_formula), list))
        return;
    const char *name = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, name, member) {
        const size_t mark = path_add_key(&reader->path, name);
        if (id_fault(name, false)) reader_error(reader, NULL, "%s", id_fault(name, false));
        ((struct named_formula *)list->at)[list->count++] = (struct named_formula){
            reader_word(reader, name), reader_read_formula(reader, member, NULL)};
        reader->path.length = mark;
    }
}

static read_function *const readers[FIELD_TYPE_COUNT] = {
    [FIELD_BOOL] = read_bool,       [FIELD_WHOLE] = read_whole,
    [FIELD_NUMBER] = read_number,   [FIELD_SECONDS] = read_seconds,
    [FIELD_TEXT] = read_text,       [FIELD_POINT] = read_position,
    [FIELD_REF] = read_ref,         [FIELD_CHOICE] = read_choice,
    [FIELD_FORMULA] = read_formula, [FIELD_REFS] = read_refs,
    [FIELD_NAMES] = read_names,     [FIELD_NUMBERS] = read_numbers,
    [FIELD_POINTS] = read_points,   [FIELD_OBJECT] = read_object,
    [FIELD_LIST] = read_list,       [FIELD_MAP] = read_map,
    [FIELD_AMOUNTS] = read_amounts, [FIELD_ACTIONS] = read_actions,
    [FIELD_META] = read_meta,       [FIELD_WORD] = read_word,
    [FIELD_WORDS] = read_words,     [FIELD_FORMULAS] = read_formulas,
    [FIELD_ACTION] = read_action,
};

static void read_field(struct reader *reader, const json_t *value, const struct field *field,
                       void *into) {
    const size_t mark = path_add_key(&reader->path, field->name);
    const unsigned outer_scope = reader->scope;
    reader->scope = (field->scope ? field->scope : outer_scope) | field->adds;
    readers[field->type](reader, value, field, into);
    reader->scope = outer_scope;
    reader->path.length = mark;
}

static void read_fallback(struct reader *reader, const struct field *field, void *into) {
    struct load *load = reader->load;
    const uint64_t address = (uintptr_t)field->fallback;
    const json_t *value = load ? id_map_get(&load->fallbacks, address) : NULL;
    if (!value) {
        json_error_t unused;
        value =
            read_json(load ? &load->scratch : reader->arena, text_span(field->fallback), &unused);
        if (load) id_map_put(&load->fallbacks, address, (void *)value);
    }
    read_field(reader, value, field, into);
}

/* Finds each field's member. An object has few of its shape's keys, so this beats a look-up for
 * each. Returns how many members are no field's. */
static size_t match_members(const json_t *object, const struct field *fields,
                            const json_t *members[SHAPE_FIELDS_MAX]) {
    size_t count = 0;
    size_t unmatched = json_object_size(object);
    EACH_FIELD (field, fields) {
        assert(count < SHAPE_FIELDS_MAX);
        members[count++] = NULL;
    }
    for (void *at = json_object_iter((json_t *)object); at;
         at = json_object_iter_next((json_t *)object, at)) {
        const struct field *field = field_find(fields, json_object_iter_key(at));
        if (!field) continue;
        members[field - fields] = json_object_iter_value(at);
        unmatched--;
    }
    return unmatched;
}

static void read_members(struct reader *reader, const json_t *const *members,
                         const struct field *fields, void *value) {
    EACH_FIELD (field, fields) {
        const json_t *member = members[field - fields];
        void *into = (char *)value + field->offset;
        if (field->type == FIELD_JSON) continue; /* its owner reads it */
        if (member && !json_is_null(member)) read_field(reader, member, field, into);
        else if (field->required) reader_error(reader, NULL, "'%s' is missing", field->name);
        else if (field->fallback) read_fallback(reader, field, into);
    }
}

void reader_read_fields(struct reader *reader, const json_t *object, const struct field *fields,
                        void *value) {
    const json_t *members[SHAPE_FIELDS_MAX];
    match_members(object, fields, members);
    read_members(reader, members, fields, value);
}

static void report_unknown_keys(struct reader *reader, const json_t *object,
                                const struct field *fields, const struct field *shared) {
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (object, key, member) {
        if (field_find(shared, key) || field_find(fields, key) ||
            problems_count_if_full(reader->problems, false))
            continue;
        struct nearest nearest = {.wanted = key};
        EACH_FIELD (field, fields) nearest_offer(&nearest, field->name);
        EACH_FIELD (field, shared) nearest_offer(&nearest, field->name);
        reader_error(reader, key, "unknown key '%.80s'%s", key, nearest_hint(&nearest));
    }
}

void reader_read_shape(struct reader *reader, const json_t *object, const struct shape *shape,
                       const struct field *shared, void *value) {
    if (!expect(reader, json_is_object(object), "an object", object)) return;
    json_t *expanded = shape->expand ? shape->expand(reader, object, value) : NULL;
    if (expanded) object = expanded;
    const json_t *members[SHAPE_FIELDS_MAX];
    if (match_members(object, shape->fields, members))
        report_unknown_keys(reader, object, shape->fields, shared);
    const unsigned outer_scope = reader->scope;
    if (shape->scope) reader->scope = shape->scope;
    read_members(reader, members, shape->fields, value);
    reader->object = object;
    if (shape->check) shape->check(reader, value);
    reader->scope = outer_scope;
    json_decref(expanded);
}

bool reader_has(const struct reader *reader, const char *key) {
    const json_t *member = json_object_get(reader->object, key);
    return member && !json_is_null(member);
}
