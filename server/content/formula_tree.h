/* The inside of a formula, shared by its compiler and its evaluator. */
#pragma once

#include "content/formula.h"

enum {
    FORMULA_BYTES_MAX = 4096,
    FORMULA_DEPTH_MAX = 256,
    FORMULA_COST_MAX = 100000,
    FORMULA_ARGUMENTS_MAX = 16,
    DICE_MAX = 1000,
};

enum node_kind {
    NODE_NUMBER,
    NODE_VALUE,
    NODE_AMOUNT,
    NODE_STACKS,
    NODE_ARGUMENT,
    NODE_QUESTION,
    NODE_TABLE,
    NODE_BUILTIN,
    NODE_CALL,
    NODE_IF,
    NODE_AND,
    NODE_OR,
    NODE_NOT,
    NODE_NEGATE,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER,
    NODE_POWER,
    NODE_EQUAL, /* the comparisons come last */
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_AT_MOST,
    NODE_GREATER,
    NODE_AT_LEAST,
};

struct builtin_call {
    const double *arguments;
    uint32_t count;
    const struct scene *scene;
};

struct builtin_spec {
    const char *name, *usage, *doc;
    uint32_t fewest, most;
    double (*call)(const struct builtin_call *call);
    bool random;
    unsigned uses;
};
/* Ends with a zeroed one. */
extern const struct builtin_spec builtin_specs[];
const struct builtin_spec *builtin_find(const char *name);

struct formula_node {
    enum node_kind kind;
    uint32_t depth;
    LIST(const struct formula_node *) children;
    union {
        double number;
        struct value_read read;
        uint32_t argument;
        struct {
            const struct question_spec *spec;
            enum role role;
            const void *about;
        } question;
        const struct table_def *table;
        const struct builtin_spec *builtin;
        const struct formula *body;
    };
};
