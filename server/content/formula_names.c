/* What each name and call in a formula means, and whether it may stand where it does. */
#include "content/formula_compile.h"
#include "content/kinds.h"

bool formula_reserves(const char *word) {
    static const char *const words[] = {"and",    "or",     "not",    "if",     "true",
                                        "false",  "level",  "amount", "stacks", "holder",
                                        "source", "target", "caster", "base"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_equal(words[i], word)) return true;
    }
    return false;
}

static const char *why_not(unsigned refused) {
    if (refused & USES_HOLDER) return "it needs an actor, and there is none here";
    if (refused & USES_ROLES)
        return "only the holder's numbers (and, in an effect, the caster's) are known here";
    if (refused & USES_AMOUNT)
        return "'amount' is known only in damage, hooks, effects, projectiles, volumes, trees and "
               "graphs";
    if (refused & USES_ITEM) return "no item is in question here";
    if (refused & USES_ARGUMENTS) return "only an op has arguments";
    if (refused & USES_ABILITY)
        return "no ability's rank and parameters are known here; an effect can be handed one as "
               "the 'amount' of 'apply'";
    if (refused & USES_STACKS) return "'stacks' is known only in an effect";
    if (refused & USES_RANDOM)
        return "this formula must give the same answer each time, so it cannot be random";
    return "a stat cannot follow an answer that changes from moment to moment";
}

static bool use(struct compiler *compiler, const struct name *name, unsigned uses) {
    const unsigned scope = compiler->reader->scope;
    const unsigned refused = uses & ~scope;
    compiler->uses |= uses;
    if (refused)
        compiler_error(compiler, name->start, "'%.80s' cannot be used: %s", name->word,
                       why_not(scope & USES_ROLES
                                   ? refused
                                   : refused | (refused & USES_ROLES ? USES_HOLDER : 0)));
    return !refused;
}

static void note_read(struct compiler *compiler, struct value_read read) {
    EACH (noted, &compiler->reads) {
        if (noted->role == read.role && noted->value == read.value) return;
    }
    array_push(&compiler->reads, read);
}

/* Says nothing when the name may be in a file that could not be parsed. */
static const struct formula_node *unknown(struct compiler *compiler, const char *where,
                                          const char *message) {
    const struct load *load = compiler->reader->load;
    if (load && load->incomplete) compiler->failed = true;
    return compiler_error(compiler, where, "%s", message);
}

static const struct formula_node *unknown_name(struct compiler *compiler, const struct name *name) {
    static const char *const nouns[] = {
        [PART_NONE] = "name", [PART_BASE] = "stat", [PART_MAX] = "pool"};
    struct nearest nearest = {.wanted = name->word};
    if (name->part != PART_MAX) reader_offer_ids(compiler->reader, KIND_STAT, &nearest);
    if (name->part != PART_BASE) reader_offer_ids(compiler->reader, KIND_POOL, &nearest);
    if (name->part == PART_NONE) {
        nearest_offer(&nearest, "level");
        if (compiler->reader->scope & USES_AMOUNT) nearest_offer(&nearest, "amount");
        if (compiler->reader->scope & USES_STACKS) nearest_offer(&nearest, "stacks");
        if (compiler->function) {
            EACH_POINTER (argument, &compiler->function->args) nearest_offer(&nearest, argument);
        }
    }
    struct error error;
    error_set(&error, ERROR_NOT_FOUND, NULL, "unknown %s '%.80s'%s", nouns[name->part], name->word,
              nearest_hint(&nearest));
    return unknown(compiler, name->start, error.message);
}

static bool find_value(const struct content *content, const struct name *name, uint32_t *value) {
    const struct stat_def *stat = content_find(content, KIND_STAT, name->word);
    const struct pool_def *pool = content_find(content, KIND_POOL, name->word);
    if (stat && name->part != PART_MAX)
        *value = name->part == PART_BASE ? value_of_base(stat) : value_of_stat(stat);
    else if (pool && name->part != PART_BASE)
        *value = name->part == PART_MAX ? value_of_pool_max(content, pool)
                                        : value_of_pool(content, pool);
    else if (name->part == PART_NONE && text_equal(name->word, "level")) *value = VALUE_LEVEL;
    else return false;
    return true;
}

static const struct question_spec *find_question(const struct content *content, const char *word) {
    EACH_QUESTION (spec, content->vocabulary) {
        if (text_equal(spec->name, word)) return spec;
    }
    return NULL;
}

static const struct formula_node *leaf(struct compiler *compiler, const struct name *name,
                                       unsigned uses, struct formula_node node) {
    return use(compiler, name, uses) ? compiler_node(compiler, node, NULL, 0) : NULL;
}

const struct formula_node *compiler_resolve_name(struct compiler *compiler,
                                                 const struct name *name) {
    const struct content *content = compiler->reader->content;
    if (!name->has_role && name->part == PART_NONE) {
        for (uint32_t i = 0; compiler->function && i < compiler->function->args.count; i++) {
            if (text_equal(compiler->function->args.at[i], name->word))
                return leaf(compiler, name, 0,
                            (struct formula_node){.kind = NODE_ARGUMENT, .argument = i});
        }
        if (text_equal(name->word, "amount"))
            return leaf(compiler, name, USES_AMOUNT, (struct formula_node){.kind = NODE_AMOUNT});
        if (text_equal(name->word, "stacks"))
            return leaf(compiler, name, USES_STACKS, (struct formula_node){.kind = NODE_STACKS});
    }
    struct value_read read = {.role = name->role};
    if (find_value(content, name, &read.value)) {
        note_read(compiler, read);
        return leaf(compiler, name, 1U << read.role,
                    (struct formula_node){.kind = NODE_VALUE, .read = read});
    }
    if (name->part == PART_NONE && content_find(content, KIND_CURRENCY, name->word))
        return compiler_error(compiler, name->start, "write currency('%s') for a currency",
                              name->word);
    if (name->part == PART_NONE &&
        (find_question(content, name->word) || content_find(content, KIND_FUNCTION, name->word)))
        return compiler_error(compiler, name->start, "'%s' needs brackets: %s(...)", name->word,
                              name->word);
    for (enum kind kind = 0; name->part == PART_NONE && kind < KIND_COUNT; kind++) {
        if (name->start > compiler->text && name->start[-1] == '(' &&
            content_find(content, kind, name->word))
            return compiler_error(compiler, name->start,
                                  "the id of this %s goes in single quotes: '%s'",
                                  kind_specs[kind].noun, name->word);
    }
    return unknown_name(compiler, name);
}

static bool takes_numbers(struct compiler *compiler, const struct name *name,
                          const struct call_arguments *arguments, uint32_t fewest, uint32_t most) {
    if (name->has_role)
        return compiler_error(compiler, name->start,
                              "'%s' is not about an actor, so no role stands before it",
                              name->word);
    if (arguments->quoted)
        return compiler_error(compiler, arguments->quoted_start, "'%s' takes numbers, not text",
                              name->word);
    if (arguments->count >= fewest && arguments->count <= most) return true;
    if (fewest == most)
        return compiler_error(compiler, name->start, "'%s' takes %u argument%s, not %u", name->word,
                              most, most == 1 ? "" : "s", arguments->count);
    return compiler_error(compiler, name->start, "'%s' takes %u to %u arguments, not %u",
                          name->word, fewest, most, arguments->count);
}

static const struct formula_node *call_function(struct compiler *compiler, const struct name *name,
                                                const struct call_arguments *arguments,
                                                const struct function_def *function) {
    if (compiler->reader->load &&
        !reader_read_definition(compiler->reader, KIND_FUNCTION, &function->is))
        return compiler_error(
            compiler, name->start,
            "calling '%s' here makes a loop: a function cannot call itself, even through others",
            name->word);
    const struct formula *body = function->formula;
    if (!body) {
        compiler->failed = true; /* its own mistake has been reported */
        return NULL;
    }
    if (!takes_numbers(compiler, name, arguments, function->args.count, function->args.count) ||
        !use(compiler, name, body->uses))
        return NULL;
    EACH (read, &body->reads) note_read(compiler, *read);
    compiler->cost += body->cost;
    return compiler_node(
        compiler, (struct formula_node){.kind = NODE_CALL, .body = body, .depth = body->depth},
        arguments->nodes, arguments->count);
}

static const void *find_quoted(struct compiler *compiler, const struct call_arguments *arguments,
                               enum kind kind) {
    struct error error;
    const void *found = reader_find(compiler->reader, kind, arguments->quoted, &error);
    const bool harmless =
        kind == KIND_TAG && !compiler->reader->load; /* nobody has a tag that the game lacks */
    if (!found && !harmless) unknown(compiler, arguments->quoted_start, error.message);
    return found;
}

static const struct formula_node *call_question(struct compiler *compiler, const struct name *name,
                                                const struct call_arguments *arguments,
                                                const struct question_spec *spec) {
    struct formula_node node = {.kind = NODE_QUESTION,
                                .question = {.spec = spec, .role = name->role}};
    const bool takes_name = spec->about != KIND_COUNT || spec->resolve;
    if (!takes_name && (arguments->quoted || arguments->count))
        return compiler_error(compiler, name->start, "'%s' takes no arguments", spec->name);
    if (takes_name && (!arguments->quoted || arguments->count))
        return compiler_error(compiler, name->start, "'%s' takes one id in quotes: %s('%s')",
                              spec->name, spec->name,
                              spec->resolve ? "name" : kind_specs[spec->about].noun);
    if (!use(compiler, name, spec->uses)) return NULL;
    struct error error;
    if (spec->resolve) {
        node.question.about = spec->resolve(compiler->reader, arguments->quoted, &error);
        if (!node.question.about) return unknown(compiler, arguments->quoted_start, error.message);
    } else if (takes_name) {
        node.question.about = find_quoted(compiler, arguments, spec->about);
        if (compiler->failed) return NULL;
    }
    const bool unnoticed = spec->of_the_moment || name->role != ROLE_HOLDER;
    if (!unnoticed) note_read(compiler, (struct value_read){ROLE_HOLDER, VALUE_FACTS});
    const bool in_stat = compiler->function || !(compiler->reader->scope & USES_MOMENT);
    if (spec->about == KIND_VARIABLE && compiler->reader->load && in_stat)
        ((struct variable_def *)node.question.about)->drives_stats = true;
    return leaf(compiler, name,
                (spec->uses == USES_ITEM ? 0 : 1U << name->role) | (unnoticed ? USES_MOMENT : 0),
                node);
}

static const struct formula_node *call_table(struct compiler *compiler, const struct name *name,
                                             const struct call_arguments *arguments) {
    if (!arguments->quoted || arguments->count != 1 || name->has_role)
        return compiler_error(compiler, name->start, "a look-up is written table('id', key)");
    const struct table_def *table = find_quoted(compiler, arguments, KIND_TABLE);
    return table
               ? compiler_node(compiler, (struct formula_node){.kind = NODE_TABLE, .table = table},
                               arguments->nodes, 1)
               : NULL;
}

static const struct formula_node *unknown_function(struct compiler *compiler,
                                                   const struct name *name) {
    const struct content *content = compiler->reader->content;
    struct nearest nearest = {.wanted = name->word};
    reader_offer_ids(compiler->reader, KIND_FUNCTION, &nearest);
    for (const struct builtin_spec *spec = builtin_specs; spec->name; spec++)
        nearest_offer(&nearest, spec->name);
    EACH_QUESTION (spec, content->vocabulary) nearest_offer(&nearest, spec->name);
    nearest_offer(&nearest, "table");
    nearest_offer(&nearest, "if");
    struct error error;
    error_set(&error, ERROR_NOT_FOUND, NULL, "unknown function '%.80s'%s", name->word,
              nearest_hint(&nearest));
    return unknown(compiler, name->start, error.message);
}

/* A game's own function comes first, so that a new built-in never changes what a game means. */
const struct formula_node *compiler_resolve_call(struct compiler *compiler, const struct name *name,
                                                 const struct call_arguments *arguments) {
    const struct content *content = compiler->reader->content;
    const struct function_def *function = content_find(content, KIND_FUNCTION, name->word);
    if (function) return call_function(compiler, name, arguments, function);
    if (text_equal(name->word, "table")) return call_table(compiler, name, arguments);
    if (text_equal(name->word, "if"))
        return takes_numbers(compiler, name, arguments, 3, 3)
                   ? compiler_node(compiler, (struct formula_node){.kind = NODE_IF},
                                   arguments->nodes, 3)
                   : NULL;
    const struct question_spec *question = find_question(content, name->word);
    if (question) return call_question(compiler, name, arguments, question);
    const struct builtin_spec *builtin = builtin_find(name->word);
    if (!builtin) return unknown_function(compiler, name);
    if (!takes_numbers(compiler, name, arguments, builtin->fewest, builtin->most) ||
        !use(compiler, name, builtin->uses | (builtin->random ? USES_RANDOM : 0)))
        return NULL;
    const struct formula_node *first = arguments->nodes[0];
    if (text_equal(builtin->name, "chance") && first->kind == NODE_NUMBER && first->number > 1)
        reader_warning(compiler->reader, NULL,
                       "chance(%g) always holds; for %g%%, write chance(%g)", first->number,
                       first->number, first->number / 100);
    return compiler_node(compiler, (struct formula_node){.kind = NODE_BUILTIN, .builtin = builtin},
                         arguments->nodes, arguments->count);
}
