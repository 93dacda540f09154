/* Turns a JSON number or text into a formula. */
#include "content/formula_compile.h"

#include <stdarg.h>
#include <stdio.h>

const struct formula_node *compiler_error(struct compiler *compiler, const char *where,
                                          const char *format, ...) {
    if (compiler->failed) return NULL;
    compiler->failed = true;
    char message[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    reader_error_in_text(compiler->reader, 1 + (size_t)(where - compiler->text), message);
    return NULL;
}

const struct formula_node *compiler_node(struct compiler *compiler, struct formula_node node,
                                         const struct formula_node *const *children,
                                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!children[i]) return NULL;
        if (children[i]->depth > node.depth) node.depth = children[i]->depth;
    }
    if (++node.depth > FORMULA_DEPTH_MAX)
        return compiler_error(
            compiler, compiler->text,
            "with the functions that it calls, this formula is over %d steps deep",
            FORMULA_DEPTH_MAX);
    if (++compiler->cost > FORMULA_COST_MAX)
        return compiler_error(compiler, compiler->text,
                              "with the functions that it calls, this formula has over %d steps",
                              FORMULA_COST_MAX);
    struct arena *arena = compiler->reader->arena;
    node.children.at = arena_copy(arena, children, count * sizeof(const struct formula_node *));
    node.children.count = count;
    return arena_copy(arena, &node, sizeof node);
}

static void capture_reads(struct reader *reader, const struct formula *formula) {
    struct content *content = reader->load->content;
    EACH (read, &formula->reads) {
        const bool of_source = read->role == ROLE_SOURCE || read->role == ROLE_CASTER;
        const unsigned needed = of_source                   ? CAPTURES_SOURCE
                                : read->role == ROLE_HOLDER ? CAPTURES_HOLDER
                                                            : 0;
        struct value_def *value = &content->values.at[read->value];
        if (!(reader->scope & needed) || value->kind == VALUE_FACTS ||
            value->capture_slot != NOT_CAPTURED)
            continue;
        value->capture_slot = content->captured.count;
        array_push(&content->captured, read->value);
    }
}

static const struct formula_node *compile_root(struct compiler *compiler, const json_t *value) {
    struct reader *reader = compiler->reader;
    if (json_is_number(value) || json_is_boolean(value)) {
        char text[NUMBER_TEXT_BYTES];
        const double number = json_is_true(value) ? 1 : json_number_value(value) + 0.0;
        compiler->text = arena_copy_text(reader->arena, format_number(text, number));
        return compiler_node(compiler, (struct formula_node){.kind = NODE_NUMBER, .number = number},
                             NULL, 0);
    }
    if (!json_is_string(value)) {
        reader_error(reader, NULL, "expected a number or a formula, not %s",
                     describe_json_type(value));
        return NULL;
    }
    if (json_string_length(value) > FORMULA_BYTES_MAX) {
        reader_error(reader, NULL,
                     "a formula is at most %d bytes long; move parts of it into functions",
                     FORMULA_BYTES_MAX);
        return NULL;
    }
    compiler->text = compiler->at = arena_copy_text(reader->arena, json_string_value(value));
    return compiler_parse(compiler);
}

const struct formula *reader_read_formula(struct reader *reader, const json_t *value,
                                          const struct function_def *function) {
    struct compiler compiler = {.reader = reader, .function = function};
    const struct formula_node *root = compile_root(&compiler, value);
    struct formula *formula = NULL;
    if (root && !compiler.failed) {
        formula = arena_new(reader->arena, 1, sizeof *formula);
        *formula = (struct formula){
            .text = compiler.text,
            .path = arena_copy_text(reader->arena, buffer_text(&reader->path)),
            .root = root,
            .uses = compiler.uses,
            .cost = compiler.cost,
            .depth = root->depth,
            .number = reader->load ? ++reader->load->formula_count : 0,
            .reads = {arena_copy(reader->arena, compiler.reads.at,
                                 compiler.reads.count * sizeof *compiler.reads.at),
                      compiler.reads.count},
        };
        reader->uses |= formula->uses;
        if (reader->load) capture_reads(reader, formula);
    }
    array_free(&compiler.reads);
    return formula;
}
