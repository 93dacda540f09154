#include "protocol/request.h"

#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "content/kinds.h"

bool request_parse(struct request *request, struct arena *arena, struct span text,
                   struct error *error) {
    json_error_t problem;
    *request = (struct request){.body = read_json(arena, text, &problem)};
    if (!request->body)
        return refuse(error, ERROR_BAD_REQUEST, "not valid JSON at byte %d: %s", problem.position,
                      problem.text);
    return json_is_object(request->body) ||
           refuse(error, ERROR_BAD_REQUEST, "a request is a JSON object, not %s",
                  describe_json_type(request->body));
}

#define refuse_field(error, name, ...) \
    refuse_with((error), ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", (name))), __VA_ARGS__)

bool request_read_envelope(struct request *request, struct error *error) {
    const json_t *id = json_object_get(request->body, "id");
    if (!json_is_number(id) &&
        !(json_is_string(id) && json_string_length(id) <= REQUEST_ID_BYTES_MAX))
        return refuse_field(error, "id",
                            "a request needs an 'id': a number, or text of up to %d bytes",
                            REQUEST_ID_BYTES_MAX);
    request->id = id;
    request->op = text_at(request->body, "op");
    return request->op || refuse_field(error, "op", "a request needs an 'op', as text");
}

static bool wrong_type(const struct field *field, const char *wanted, const json_t *value,
                       struct error *error) {
    return refuse_field(error, field->name, "'%s' must be %s, not %s", field->name, wanted,
                        describe_json_type(value));
}

static bool read_whole(const struct field *field, const json_t *value, int64_t *into,
                       struct error *error) {
    const double max = field->max != 0 ? field->max : (double)WHOLE_MAX;
    if (!json_is_number(value)) return wrong_type(field, "a whole number", value, error);
    return (read_whole_number(value, into) && (double)*into >= field->min &&
            (double)*into <= max) ||
           refuse_field(error, field->name, "'%s' must be a whole number from %.0f to %.0f",
                        field->name, field->min, max);
}

static bool read_number(const struct field *field, const json_t *value, double *into,
                        struct error *error) {
    if (!json_is_number(value)) return wrong_type(field, "a number", value, error);
    *into = json_number_value(value);
    return (*into >= field->min && *into <= field->max) ||
           refuse_field(error, field->name, "'%s' must be a number from %g to %g", field->name,
                        field->min, number_round_to(field->max, 9));
}

static bool read_choice(const struct field *field, const json_t *value, unsigned *into,
                        struct error *error) {
    if (!json_is_string(value)) return wrong_type(field, "text", value, error);
    struct nearest nearest = {.wanted = json_string_value(value)};
    for (*into = 0; field->choices[*into]; ++*into) {
        if (text_equal(field->choices[*into], nearest.wanted)) return true;
    }
    for (const char *const *choice = field->choices; *choice; choice++)
        nearest_offer(&nearest, *choice);
    return refuse_field(error, field->name, "'%s' cannot be '%.80s'%s", field->name, nearest.wanted,
                        nearest_hint(&nearest));
}

static bool read_text(const struct field *field, const json_t *value, const char **into,
                      struct error *error) {
    if (!json_is_string(value)) return wrong_type(field, "text", value, error);
    *into = json_string_value(value);
    const double length =
        (double)text_count_characters((struct span){*into, json_string_length(value)});
    return (length >= field->min && length <= field->max) ||
           refuse_field(error, field->name, "'%s' must be %.0f to %.0f characters long, not %.0f",
                        field->name, field->min, field->max, length);
}

/* Ids are sent as strings of digits. A whole number can mean nothing else, so it is taken too. */
static bool read_id(const struct field *field, const json_t *value, uint64_t *into,
                    struct error *error) {
    int64_t whole = 0;
    const char *text = json_string_value(value);
    if (text && *text && !text[strspn(text, "0123456789")]) {
        if (!text_to_unsigned(text, into) || !*into)
            *into = UINT64_MAX; /* well formed, and nobody's */
        return true;
    }
    if (!read_whole_number(value, &whole) || whole <= 0)
        return refuse_field(error, field->name, "'%s' must be an id: a string of digits",
                            field->name);
    *into = (uint64_t)whole;
    return true;
}

static bool read_ref(const struct content *content, const struct field *field, enum kind kind,
                     const json_t *value, const void **into, struct error *error) {
    const char *id = json_string_value(value);
    if (!id) return wrong_type(field, "an id, as text", value, error);
    *into = content_find(content, kind, id);
    return (*into && definition_is_shown(kind, *into)) ||
           refuse_with(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL(field->name, id)),
                       "this game has no %s '%.80s'", kind_specs[kind].noun, id);
}

static bool read_item(const struct content *content, const struct field *field, const json_t *value,
                      struct item_choice *into, struct error *error) {
    const char *text = json_string_value(value);
    if (!text && !json_is_number(value))
        return wrong_type(field, "an item's id, as text", value, error);
    if (!text || (*text >= '0' && *text <= '9')) return read_id(field, value, &into->id, error);
    return read_ref(content, field, KIND_ITEM, value, (const void **)&into->def, error);
}

static bool read_argument(const struct content *content, const struct field *field,
                          const json_t *value, void *into, struct error *error) {
    struct optional_point *point = into;
    switch (field->type) {
    case FIELD_WHOLE: return read_whole(field, value, into, error);
    case FIELD_BOOL:
        *(bool *)into = json_is_true(value);
        return json_is_boolean(value) || wrong_type(field, "true or false", value, error);
    case FIELD_NUMBER: return read_number(field, value, into, error);
    case FIELD_CHOICE: return read_choice(field, value, into, error);
    case FIELD_TEXT: return read_text(field, value, into, error);
    case FIELD_ID: return read_id(field, value, into, error);
    case FIELD_REF: return read_ref(content, field, field->kind, value, into, error);
    case FIELD_ITEM: return read_item(content, field, value, into, error);
    case FIELD_POINT:
        point->given = read_point(value, &point->at);
        return point->given ||
               refuse_field(error, field->name, "'%s' must be two numbers, such as [3, 4]",
                            field->name);
    default: *(const json_t **)into = value; return true;
    }
}

static bool refuse_unknown_field(const struct request *request, const struct op_spec *op,
                                 struct error *error) {
    const char *name = NULL;
    const json_t *value = NULL;
    EACH_MEMBER (request->body, name, value) {
        const bool in_envelope = request->op && (text_equal(name, "id") || text_equal(name, "op"));
        if (in_envelope || (op->keyed && text_equal(name, "key")) ||
            field_find(op->arguments, name))
            continue;
        if (text_equal(name, "key"))
            return refuse_field(error, name,
                                "%s changes nothing that is saved, so it takes no 'key'", op->name);
        struct nearest nearest = {.wanted = name};
        EACH_FIELD (field, op->arguments) nearest_offer(&nearest, field->name);
        return refuse_field(error, name, "%s has no field '%.80s'%s", op->name, name,
                            nearest_hint(&nearest));
    }
    return false;
}

static bool read_key(struct request *request, const json_t *key, struct error *error) {
    if (!key || json_is_null(key)) return true;
    request->key = json_string_value(key);
    return (request->key && *request->key && json_string_length(key) <= REQUEST_KEY_BYTES_MAX) ||
           refuse_field(error, "key", "'key' must be text of 1 to %d bytes", REQUEST_KEY_BYTES_MAX);
}

const struct op_spec *request_choose_game_op(struct request *request, const struct content *content,
                                             const char *name) {
    const struct op_def *def = text_starts_with(name, GAME_OP_PREFIX)
                                   ? content_find(content, KIND_OP, name + strlen(GAME_OP_PREFIX))
                                   : NULL;
    if (def) ((struct op_call *)request->arguments)->def = def;
    return def ? &def->op : NULL;
}

bool request_read_arguments(struct request *request, const struct op_spec *op,
                            const struct content *content, struct error *error) {
    const json_t *values[OP_FIELDS_MAX] = {0};
    const json_t *key = op->keyed ? json_object_get(request->body, "key") : NULL;
    size_t known = (request->op ? 2 : 0) + (key != NULL);
    EACH_FIELD (field, op->arguments) {
        values[field - op->arguments] = json_object_get(request->body, field->name);
        known += values[field - op->arguments] != NULL;
    }
    if (known != json_object_size(request->body)) return refuse_unknown_field(request, op, error);

    EACH_FIELD (field, op->arguments) {
        const json_t *value = values[field - op->arguments];
        void *into = request->arguments + field->offset;
        if (value && !json_is_null(value)) {
            if (!read_argument(content, field, value, into, error)) return false;
        } else if (field->required) {
            return refuse_field(error, field->name, "%s needs '%s'", op->name, field->name);
        } else if (field->absent_is_negative) {
            *(int64_t *)into = -1;
        } else if (field->fallback) {
            json_t *fallback = json_loads(field->fallback, JSON_DECODE_ANY, NULL);
            read_argument(content, field, fallback, into, error);
            json_decref(fallback);
        }
    }
    return read_key(request, key, error);
}

void request_write_canonical(struct buffer *out, const struct request *request,
                             const struct op_spec *op) {
    write_text(out, NULL, op->name);
    EACH_FIELD (field, op->arguments) {
        const json_t *value = json_object_get(request->body, field->name);
        if (value && !json_is_null(value)) write_canonical(out, field->name, value);
    }
}

void reply_write_result(struct buffer *out, const json_t *id, struct span result) {
    write_canonical(out, "id", id);
    buffer_add_text(out, ",\"ok\":true,\"result\":{");
    buffer_add(out, result.bytes, result.length);
    write_object_end(out);
}

void reply_write_error(struct buffer *out, const json_t *id, const struct error *error) {
    write_canonical(out, "id", id);
    write_bool(out, "ok", false);
    write_object(out, "error");
    error_write_members(out, error);
    write_object_end(out);
}
