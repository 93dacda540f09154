/* The grammar of formulas, loosest first:
 *   or, and, not, comparison, + -, * / %, a sign, ^ (to the right), then a number, name or call. */
#include <ctype.h>

#include "content/formula_compile.h"

enum { NESTING_MAX = 64 };

struct operator_spec {
    const char *spelling;
    enum node_kind kind;
};

typedef const struct formula_node *parse_function(struct compiler *compiler);
static parse_function parse_or, parse_not, parse_signed;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static const char *peek(struct compiler *compiler) {
    while (isspace((unsigned char)*compiler->at)) compiler->at++;
    return compiler->at;
}

static bool accept(struct compiler *compiler, const char *spelling) {
    const size_t length = strlen(spelling);
    if (!text_starts_with(peek(compiler), spelling)) return false;
    if (is_word_byte(spelling[0]) && is_word_byte(compiler->at[length])) return false;
    compiler->at += length;
    return true;
}

static const struct formula_node *unexpected(struct compiler *compiler, const char *wanted) {
    static const char *const others[][2] = {
        {"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}, {"?", "if(c, a, b)"}};
    const char *at = peek(compiler);
    if (!*at) return compiler_error(compiler, at, "the formula ends where %s should be", wanted);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (text_starts_with(at, others[i][0]))
            return compiler_error(compiler, at, "write '%s' in place of '%s'", others[i][1],
                                  others[i][0]);
    }
    return compiler_error(compiler, at, "expected %s at \"%.20s\"", wanted, at);
}

static const struct formula_node *nested(struct compiler *compiler, parse_function *parse) {
    if (++compiler->nesting > NESTING_MAX)
        return compiler_error(compiler, compiler->at, "nested over %d deep", NESTING_MAX);
    const struct formula_node *node = parse(compiler);
    compiler->nesting--;
    return node;
}

static const struct formula_node *literal(struct compiler *compiler, double number) {
    return compiler_node(compiler, (struct formula_node){.kind = NODE_NUMBER, .number = number},
                         NULL, 0);
}

static const struct formula_node *parse_dice(struct compiler *compiler, const char *start,
                                             double count) {
    char *end = NULL;
    const double sides = (double)strtoull(compiler->at + 1, &end, 10);
    compiler->at = end;
    if (count != floor(count) || count > DICE_MAX || sides < 1)
        return compiler_error(compiler, start, "dice are written like 2d6, with up to %d dice",
                              DICE_MAX);
    const struct call_arguments arguments = {
        .nodes = {literal(compiler, count), literal(compiler, sides)}, .count = 2};
    return compiler_resolve_call(compiler, &(struct name){.start = start, .word = "dice"},
                                 &arguments);
}

static const struct formula_node *parse_number(struct compiler *compiler) {
    const char *start = compiler->at;
    char *end = NULL;
    const double number = strtod(start, &end);
    compiler->at = end;
    if (!isfinite(number)) return compiler_error(compiler, start, "this number is too large");
    if (end[0] == 'd' && isdigit((unsigned char)end[1])) return parse_dice(compiler, start, number);
    if (is_word_byte(*end)) return unexpected(compiler, "an operator");
    if (*end == '%' && strchr("),*/", end[1 + strspn(end + 1, " ")]))
        return compiler_error(compiler, start, "write %g in place of %g%%", number / 100, number);
    return literal(compiler, number);
}

static const char *take_word(struct compiler *compiler) {
    const char *start = compiler->at;
    while (is_word_byte(*compiler->at)) compiler->at++;
    return arena_copy_span(compiler->reader->arena, start, (size_t)(compiler->at - start));
}

static bool take_prefix(struct compiler *compiler, const char *word) {
    const size_t length = strlen(word);
    if (!text_starts_with(compiler->at, word) || compiler->at[length] != '.') return false;
    compiler->at += length + 1;
    return true;
}

static bool parse_quoted(struct compiler *compiler, struct call_arguments *arguments) {
    const char *start = compiler->at;
    const char *end = strchr(start + 1, *start);
    if (!end) return compiler_error(compiler, start, "this quote is never closed");
    arguments->quoted =
        arena_copy_span(compiler->reader->arena, start + 1, (size_t)(end - start) - 1);
    arguments->quoted_start = start;
    compiler->at = end + 1;
    return true;
}

static const struct formula_node *parse_call(struct compiler *compiler, const struct name *name) {
    struct call_arguments arguments = {0};
    for (bool first = true; !accept(compiler, ")"); first = false) {
        if (!first && !accept(compiler, ",")) return unexpected(compiler, "',' or ')'");
        if (first && (*peek(compiler) == '\'' || *compiler->at == '"')) {
            if (!parse_quoted(compiler, &arguments)) return NULL;
            continue;
        }
        if (arguments.count == FORMULA_ARGUMENTS_MAX)
            return compiler_error(compiler, compiler->at, "a call has at most %d arguments",
                                  FORMULA_ARGUMENTS_MAX);
        const struct formula_node *argument = nested(compiler, parse_or);
        if (!argument) return NULL;
        arguments.nodes[arguments.count++] = argument;
    }
    return compiler_resolve_call(compiler, name, &arguments);
}

static const struct formula_node *parse_name(struct compiler *compiler) {
    struct name name = {.start = compiler->at};
    for (enum role role = 0; role < ROLE_COUNT && !name.has_role; role++) {
        name.has_role = take_prefix(compiler, role_names[role]);
        if (name.has_role) name.role = role;
    }
    if (take_prefix(compiler, "base")) name.part = PART_BASE;
    else if (take_prefix(compiler, "max")) name.part = PART_MAX;
    name.word = take_word(compiler);
    if (!*name.word) return unexpected(compiler, "a name");
    if (*compiler->at == '.') {
        struct nearest nearest = {.wanted = name.word};
        for (enum role role = 0; role < ROLE_COUNT; role++)
            nearest_offer(&nearest, role_names[role]);
        nearest_offer(&nearest, "base");
        return compiler_error(compiler, name.start, "'%.80s' cannot stand before a dot%s",
                              name.word, nearest_hint(&nearest));
    }
    if (name.part == PART_NONE && accept(compiler, "(")) return parse_call(compiler, &name);
    return compiler_resolve_name(compiler, &name);
}

static const struct formula_node *parse_atom(struct compiler *compiler) {
    const char *at = peek(compiler);
    if (isdigit((unsigned char)at[at[0] == '.'])) return parse_number(compiler);
    if (accept(compiler, "true")) return literal(compiler, 1);
    if (accept(compiler, "false")) return literal(compiler, 0);
    if (is_word_byte(*at)) return parse_name(compiler);
    if (!accept(compiler, "(")) return unexpected(compiler, "a number or a name");
    const struct formula_node *inner = nested(compiler, parse_or);
    return !inner || accept(compiler, ")") ? inner : unexpected(compiler, "')'");
}

static const struct formula_node *binary(struct compiler *compiler, enum node_kind kind,
                                         const struct formula_node *left,
                                         const struct formula_node *right) {
    return compiler_node(compiler, (struct formula_node){.kind = kind},
                         (const struct formula_node *[]){left, right}, 2);
}

static const struct formula_node *parse_power(struct compiler *compiler) {
    const struct formula_node *base = parse_atom(compiler);
    if (!base || !accept(compiler, "^")) return base;
    return binary(compiler, NODE_POWER, base, nested(compiler, parse_signed));
}

static const struct formula_node *parse_signed(struct compiler *compiler) {
    if (accept(compiler, "+")) return nested(compiler, parse_signed);
    if (!accept(compiler, "-")) return parse_power(compiler);
    const struct formula_node *operand = nested(compiler, parse_signed);
    if (operand && operand->kind == NODE_NUMBER) return literal(compiler, 0 - operand->number);
    return compiler_node(compiler, (struct formula_node){.kind = NODE_NEGATE}, &operand, 1);
}

static const struct operator_spec *accept_any(struct compiler *compiler,
                                              const struct operator_spec *operators) {
    for (; operators->spelling; operators++) {
        if (accept(compiler, operators->spelling)) return operators;
    }
    return NULL;
}

static const struct formula_node *parse_chain(struct compiler *compiler,
                                              parse_function *parse_operand,
                                              const struct operator_spec *operators) {
    const struct formula_node *left = parse_operand(compiler);
    for (const struct operator_spec *found = NULL;
         left && (found = accept_any(compiler, operators));)
        left = binary(compiler, found->kind, left, parse_operand(compiler));
    return left;
}

static const struct formula_node *parse_product(struct compiler *compiler) {
    static const struct operator_spec operators[] = {
        {"*", NODE_MULTIPLY}, {"/", NODE_DIVIDE}, {"%", NODE_REMAINDER}, {0}};
    return parse_chain(compiler, parse_signed, operators);
}

static const struct formula_node *parse_sum(struct compiler *compiler) {
    static const struct operator_spec operators[] = {{"+", NODE_ADD}, {"-", NODE_SUBTRACT}, {0}};
    return parse_chain(compiler, parse_product, operators);
}

static const struct formula_node *parse_comparison(struct compiler *compiler) {
    static const struct operator_spec operators[] = {{"==", NODE_EQUAL},
                                                     {"!=", NODE_UNEQUAL},
                                                     {"<=", NODE_AT_MOST},
                                                     {">=", NODE_AT_LEAST},
                                                     {"<", NODE_LESS},
                                                     {">", NODE_GREATER},
                                                     {0}};
    const struct formula_node *left = parse_sum(compiler);
    const struct operator_spec *found = left ? accept_any(compiler, operators) : NULL;
    if (!found) return left;
    const struct formula_node *node = binary(compiler, found->kind, left, parse_sum(compiler));
    const char *next = peek(compiler);
    if (node && accept_any(compiler, operators))
        return compiler_error(compiler, next, "comparisons do not chain; join two with 'and'");
    return node;
}

static const struct formula_node *parse_not(struct compiler *compiler) {
    if (!accept(compiler, "not")) return parse_comparison(compiler);
    const struct formula_node *operand = nested(compiler, parse_not);
    return compiler_node(compiler, (struct formula_node){.kind = NODE_NOT}, &operand, 1);
}

static const struct formula_node *parse_and(struct compiler *compiler) {
    static const struct operator_spec operators[] = {{"and", NODE_AND}, {0}};
    return parse_chain(compiler, parse_not, operators);
}

static const struct formula_node *parse_or(struct compiler *compiler) {
    static const struct operator_spec operators[] = {{"or", NODE_OR}, {0}};
    return parse_chain(compiler, parse_and, operators);
}

const struct formula_node *compiler_parse(struct compiler *compiler) {
    const struct formula_node *root = parse_or(compiler);
    return root && *peek(compiler) ? unexpected(compiler, "an operator") : root;
}
