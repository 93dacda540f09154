/* The JavaScript SDK's constants, and its types. */
#include "game/events.h"
#include "protocol/close_codes.h"
#include "protocol/request.h"
#include "tools/types/source.h"
#include "tools/types/types.h"

static void add_doc(struct buffer *out, int indent, const char *doc) {
    if (!doc || !*doc) return;
    buffer_format(out, "%*s/** ", indent, "");
    add_comment_text(out, doc, false);
    buffer_add_text(out, " */\n");
}

static void add_type(struct buffer *out, const struct field *field, bool is_sent) {
    switch (field->type) {
    case FIELD_BOOL: buffer_add_text(out, "boolean"); break;
    case FIELD_WHOLE:
    case FIELD_NUMBER: buffer_add_text(out, "number"); break;
    case FIELD_TEXT: buffer_add_text(out, "string"); break;
    case FIELD_ID: buffer_add_text(out, is_sent ? "string" : "Id"); break;
    case FIELD_POINT: buffer_add_text(out, is_sent ? "readonly number[]" : "number[]"); break;
    case FIELD_REF: buffer_format(out, "Game[\"%s\"]", kind_specs[field->kind].key); break;
    case FIELD_ITEM: buffer_add_text(out, "Game[\"items\"] | Id"); break;
    case FIELD_CHOICE:
        for (size_t i = 0; field->choices[i]; i++) {
            if (i) buffer_add_text(out, " | ");
            add_quoted(out, field->choices[i]);
        }
        break;
    default: buffer_add_text(out, "any"); break;
    }
}

static void add_members(struct buffer *out, int indent, const struct field *fields, bool is_sent) {
    EACH_FIELD (field, fields) {
        add_doc(out, indent, field->doc);
        buffer_format(out, "%*s\"%s\"%s: ", indent, "", field->name, field->required ? "" : "?");
        add_type(out, field, is_sent);
        buffer_add_text(out, ";\n");
    }
}

/* Leaves its `result` open, for add_op_end. */
static void add_op_start(struct buffer *out, int indent, const struct op_spec *op) {
    const bool has_fields = op->keyed || (op->arguments && op->arguments->name);
    add_doc(out, indent, op->doc);
    buffer_format(out, "%*s\"%s\": {\n%*skeyed: %s;\n%*sfields: {\n", indent, "", op->name,
                  indent + 2, "", op->keyed ? "true" : "false", indent + 2, "");
    add_members(out, indent + 4, op->arguments, true);
    if (op->keyed) buffer_format(out, "%*skey?: string;\n", indent + 4, "");
    if (!has_fields) buffer_format(out, "%*s[field: string]: never;\n", indent + 4, "");
    buffer_format(out, "%*s};\n%*sresult: {\n", indent + 2, "", indent + 2, "");
}

static void add_op_end(struct buffer *out, int indent) {
    buffer_format(out, "%*s};\n%*s};\n", indent + 2, "", indent, "");
}

void javascript_of_protocol(struct buffer *out) {
    buffer_format(out, "// " PROTOCOL_NOTE "\n\nexport const PROTOCOL_VERSION = %d;\n",
                  PROTOCOL_VERSION);
    buffer_add_text(out, "\nexport const KEYED_OPS = new Set([\n");
    EACH_PLAYER_OP (op) {
        if (op->keyed) buffer_format(out, "  '%s',\n", op->name);
    }
    buffer_add_text(out, "]);\n\nexport const CLOSE_CODES = Object.freeze({\n");
    for (const struct close_spec *spec = close_specs; spec->code; spec++)
        buffer_format(out, "  %s: %u,\n", spec->name, spec->code);
    buffer_add_text(out, "});\n\nexport const FINAL_CLOSE_CODES = new Set([\n");
    for (const struct close_spec *spec = close_specs; spec->code; spec++) {
        if (spec->is_final) buffer_format(out, "  %u,\n", spec->code);
    }
    buffer_add_text(out, "]);\n");
}

static void add_codes(struct buffer *out) {
    buffer_add_text(out, "\nexport type ErrorCode = keyof Errors;\nexport interface Errors {\n");
    for (enum error_code code = 0; code < ERROR_CODE_COUNT; code++) {
        add_doc(out, 2, error_specs[code].doc);
        buffer_format(out, "  %s: true;\n", error_specs[code].name);
    }
    buffer_add_text(out, "}\n\nexport const CLOSE_CODES: {\n");
    for (const struct close_spec *spec = close_specs; spec->code; spec++) {
        add_doc(out, 2, spec->doc);
        buffer_format(out, "  readonly %s: %u;\n", spec->name, spec->code);
    }
    buffer_add_text(out, "};\n");
}

void typescript_of_protocol(struct buffer *out) {
    buffer_format(out, "// " PROTOCOL_NOTE "\n\nexport const PROTOCOL_VERSION: %d;\n",
                  PROTOCOL_VERSION);
    buffer_add_text(out, "/** The ops that take a `key`, beside those of a game's own. */\n"
                         "export const KEYED_OPS: ReadonlySet<string>;\n"
                         "/** After these, a client does not reconnect by itself. */\n"
                         "export const FINAL_CLOSE_CODES: ReadonlySet<number>;\n\n"
                         "/** Of an actor, a character or an item instance. */\n"
                         "export type Id = `${number}`;\n\n"
                         "/** `questd types` writes one game's, in which each is narrower. */\n"
                         "export interface AnyGame {\n");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kind_has_id_type(kind)) buffer_format(out, "  %s: string;\n", kind_specs[kind].key);
    }
    buffer_add_text(out, "  ops: { [op: `" GAME_OP_PREFIX
                         "${string}`]: { keyed: true; fields: any; result: any } };\n"
                         "}\n\nexport interface Ops<Game extends AnyGame = AnyGame> {\n");
    EACH_PLAYER_OP (op) {
        add_op_start(out, 2, op);
        add_members(out, 6, op->result, false);
        add_op_end(out, 2);
    }
    buffer_add_text(out, "}\n\nexport interface Events {\n");
    for (const struct event_spec *spec = event_specs; spec < event_specs + EVENT_KIND_COUNT;
         spec++) {
        add_doc(out, 2, spec->doc);
        buffer_format(out, "  %s: {\n    ev: \"%s\";\n", spec->name, spec->name);
        add_members(out, 4, spec->fields, false);
        buffer_add_text(out, "  };\n");
    }
    buffer_add_text(out, "}\n");
    add_codes(out);
}

void typescript_of_game(struct buffer *out, const struct content *content) {
    buffer_add_text(out, "// " GAME_NOTE "\n\n/** Use it as `new Client<Game>(url)`. */\n"
                         "export interface Game {\n");
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!kind_has_id_type(kind)) continue;
        buffer_format(out, "  %s:", kind_specs[kind].key);
        const size_t start = out->length;
        EACH_POINTER (definition, &content->kinds[kind]) {
            if (definition_is_shown(kind, definition))
                buffer_format(out, "\n    | \"%s\"", definition->id);
        }
        buffer_add_text(out, out->length == start ? " never;\n" : ";\n");
    }
    buffer_add_text(out, "  ops: {\n");
    EACH_POINTER (def, &content->ops) {
        add_op_start(out, 4, &def->op);
        EACH (field, &def->result) buffer_format(out, "        \"%s\": number;\n", field->name);
        add_op_end(out, 4);
    }
    buffer_add_text(out, "  };\n}\n");
}
