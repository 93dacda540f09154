/* The Godot addon's constants. */
#include "game/events.h"
#include "protocol/close_codes.h"
#include "protocol/request.h"
#include "tools/types/source.h"
#include "tools/types/types.h"

static const char *type_of(const struct field *field) {
    switch (field->type) {
    case FIELD_BOOL: return "TYPE_BOOL";
    case FIELD_WHOLE: return "TYPE_INT";
    case FIELD_NUMBER: return "TYPE_FLOAT";
    case FIELD_POINT: return "TYPE_ARRAY";
    case FIELD_JSON: return "TYPE_NIL";
    default: return "TYPE_STRING";
    }
}

/* Godot reads brackets in a doc comment as markup. */
static void add_doc(struct buffer *out, const char *doc) {
    buffer_add_text(out, "## ");
    for (; *doc; doc++) {
        if (*doc == '[' || *doc == ']') buffer_add_text(out, *doc == '[' ? "[lb]" : "[rb]");
        else buffer_add_char(out, *doc);
    }
    buffer_add_char(out, '\n');
}

static void add_field_names(struct buffer *out, const char *title, const struct field *fields) {
    if (!fields) return;
    buffer_format(out, "## %s:", title);
    EACH_FIELD (field, fields)
        buffer_format(out, " %s%s%s", field->name, field->required ? "" : "?",
                      field[1].name ? "," : ".\n");
}

static void add_constant(struct buffer *out, const char *prefix, const char *name) {
    buffer_format(out, "const %s_", prefix);
    add_upper_case(out, name);
    buffer_format(out, " := \"%s\"\n", name);
}

static void add_types(struct buffer *out, const struct field *fields) {
    buffer_add_char(out, '{');
    EACH_FIELD (field, fields)
        buffer_format(out, "%s\"%s\": %s", field == fields ? "" : ", ", field->name,
                      type_of(field));
    buffer_add_char(out, '}');
}

static void add_ops(struct buffer *out) {
    EACH_PLAYER_OP (op) {
        add_doc(out, op->doc);
        add_field_names(out, "Fields", op->arguments);
        add_field_names(out, "Result", op->result);
        add_constant(out, "OP", op->name);
    }
    buffer_add_text(out, "\n## TYPE_NIL stands for any JSON.\nconst OPS := {\n");
    EACH_PLAYER_OP (op) {
        buffer_format(out, "\t\"%s\": {\"keyed\": %s, \"fields\": ", op->name,
                      op->keyed ? "true" : "false");
        add_types(out, op->arguments);
        buffer_add_text(out, ", \"required\": [");
        unsigned count = 0;
        EACH_FIELD (field, op->arguments) {
            if (field->required) buffer_format(out, "%s\"%s\"", count++ ? ", " : "", field->name);
        }
        buffer_add_text(out, "], \"result\": ");
        add_types(out, op->result);
        buffer_add_text(out, "},\n");
    }
    buffer_add_text(out, "}\n\n");
}

static void add_events(struct buffer *out) {
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        add_doc(out, event_specs[kind].doc);
        add_field_names(out, "Fields", event_specs[kind].fields);
        add_constant(out, "EVENT", event_specs[kind].name);
    }
    buffer_add_text(out, "\nconst EVENTS := {\n");
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        buffer_format(out, "\t\"%s\": ", event_specs[kind].name);
        add_types(out, event_specs[kind].fields);
        buffer_add_text(out, ",\n");
    }
    buffer_add_text(out, "}\n\n");
}

static void add_codes(struct buffer *out) {
    for (enum error_code code = 0; code < ERROR_CODE_COUNT; code++) {
        add_doc(out, error_specs[code].doc);
        add_constant(out, "ERROR", error_specs[code].name);
    }
    buffer_add_char(out, '\n');
    for (const struct close_spec *spec = close_specs; spec->code; spec++) {
        add_doc(out, spec->doc);
        buffer_add_text(out, "const CLOSE_");
        add_upper_case(out, spec->name);
        buffer_format(out, " := %u\n", spec->code);
    }
    buffer_add_text(out, "\n## After these, a client does not reconnect by itself.\n"
                         "const FINAL_CLOSE_CODES := [");
    unsigned count = 0;
    for (const struct close_spec *spec = close_specs; spec->code; spec++) {
        if (spec->is_final) buffer_format(out, "%s%u", count++ ? ", " : "", spec->code);
    }
    buffer_add_text(out, "]\n");
}

void gdscript_of_protocol(struct buffer *out) {
    buffer_format(out,
                  "# " PROTOCOL_NOTE "\nclass_name QuestdProtocol\nextends RefCounted\n\n"
                  "const VERSION := %d\n\n",
                  PROTOCOL_VERSION);
    add_ops(out);
    add_events(out);
    add_codes(out);
}
