#include "tools/types/source.h"

#include "base/text.h"
#include "net/dispatch.h"
#include "protocol/queries.h"

const struct op_spec *player_op_at(uint32_t index) {
    for (const struct session_op *const *group = session_op_groups; *group; group++) {
        for (const struct session_op *op = *group; op->handle; op++) {
            if (index-- == 0) return &op->op;
        }
    }
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));) {
        if (index-- == 0) return &spec->op;
    }
    return NULL;
}

void add_quoted(struct buffer *out, const char *text) {
    struct buffer quoted = {0};
    write_text(&quoted, NULL, text);
    buffer_add(out, quoted.bytes, quoted.length);
    buffer_free(&quoted);
}

/* The bytes of the control character or Unicode line break that starts `text`, or 0. */
static size_t break_length(const char *text) {
    if ((uint8_t)*text < ' ') return 1;
    if (text_starts_with(text, "\xc2\x85")) return 2;
    return text_starts_with(text, "\u2028") || text_starts_with(text, "\u2029") ? 3 : 0;
}

void add_comment_text(struct buffer *out, const char *text, bool is_xml) {
    while (*text) {
        const size_t length = break_length(text);
        if (length) buffer_add_char(out, ' ');
        else if (is_xml && *text == '<') buffer_add_text(out, "&lt;");
        else if (is_xml && *text == '>') buffer_add_text(out, "&gt;");
        else if (is_xml && *text == '&') buffer_add_text(out, "&amp;");
        else if (text_starts_with(text, "*/")) buffer_add_text(out, "* ");
        else buffer_add_char(out, *text);
        text += length ? length : 1;
    }
}

static char upper(char character) {
    return (char)(character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character);
}

void add_upper_case(struct buffer *out, const char *name) {
    for (; *name; name++) buffer_add_char(out, (char)(*name == '.' ? '_' : upper(*name)));
}

void add_camel_case(struct buffer *out, const char *name, bool capital) {
    for (; *name; name++) {
        const bool is_gap = strchr("_-. ", *name) != NULL;
        if (text_character_length(name) == 4) { /* C# has no such letter in a name */
            buffer_add_char(out, 'U');
            for (int i = 0; i < 4; i++) buffer_format(out, "%02X", (uint8_t)name[i]);
            name += 3;
        } else if (!is_gap) {
            buffer_add_char(out, (char)(capital ? upper(*name) : *name));
        }
        capital = is_gap;
    }
}

const char *name_scope_claim(struct name_scope *scope, const char *name, bool capital,
                             const char *suffix) {
    struct buffer text = {0};
    add_camel_case(&text, name, capital);
    buffer_add_text(&text, suffix);
    while (name_map_get(&scope->taken, buffer_text(&text))) buffer_add_char(&text, '_');
    const char *claimed = arena_copy_text(&scope->arena, buffer_text(&text));
    name_map_put(&scope->taken, claimed, scope);
    buffer_free(&text);
    return claimed;
}

void name_scope_free(struct name_scope *scope) {
    name_map_free(&scope->taken);
    arena_free(&scope->arena);
}
