/* The compiler's two halves: grammar (formula_parse.c) and meaning (formula_names.c). */
#pragma once

#include "content/formula_tree.h"
#include "content/reader.h"

struct compiler {
    struct reader *reader;
    const struct function_def *function; /* whose body this is, or NULL */
    const char *text, *at;
    uint32_t nesting, cost;
    unsigned uses;
    ARRAY(struct value_read) reads;
    bool failed;
};

/* A name as written: role.part.word, where the first two are optional. */
struct name {
    const char *start;
    enum role role;
    bool has_role;
    enum { PART_NONE, PART_BASE, PART_MAX } part;
    const char *word;
};

/* What stands in a call's brackets: perhaps an id in quotes, then numbers. */
struct call_arguments {
    const char *quoted, *quoted_start;
    const struct formula_node *nodes[FORMULA_ARGUMENTS_MAX];
    uint32_t count;
};

/* Reports the formula's first mistake, at `where` in its text. Always NULL. */
__attribute__((format(printf, 3, 4))) const struct formula_node *
compiler_error(struct compiler *compiler, const char *where, const char *format, ...);
/* NULL if any child is. */
const struct formula_node *compiler_node(struct compiler *compiler, struct formula_node node,
                                         const struct formula_node *const *children,
                                         uint32_t count);

const struct formula_node *compiler_parse(struct compiler *compiler);
const struct formula_node *compiler_resolve_name(struct compiler *compiler,
                                                 const struct name *name);
const struct formula_node *compiler_resolve_call(struct compiler *compiler, const struct name *name,
                                                 const struct call_arguments *arguments);

/* True for a word of the language, which no stat, pool or function may take. */
bool formula_reserves(const char *word);
