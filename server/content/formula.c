/* Works a formula out. */
#include "base/number.h"
#include "content/content.h"
#include "content/formula_tree.h"
#include "content/path.h"

const char *const role_names[] = {"holder", "source", "target", "caster", NULL};

struct evaluation {
    const struct scene *scene;
    const double *arguments; /* of the game's function that is running */
    bool faulted;
};

static double evaluate(struct evaluation *evaluation, const struct formula_node *node);

double scene_read(const struct scene *scene, struct value_read read) {
    const struct participant *who = &scene->roles[read.role];
    if (who->captured) {
        const uint32_t slot = scene->content->values.at[read.value].capture_slot;
        if (slot != NOT_CAPTURED && !isnan(who->captured[slot])) return who->captured[slot];
    }
    if (scene->content->values.at[read.value].is_scoped && who->actor &&
        (scene->traits.ability || scene->traits.effect || scene->traits.tags))
        return scene->content->vocabulary->read_scoped(scene, who->actor, read.value);
    return who->values ? who->values[read.value] : 0;
}

static double look_up(const struct table_def *table, double key) {
    const struct optional_point *rows = table->rows.at;
    uint32_t low = 0;
    for (uint32_t high = table->rows.count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        if (number_compare(rows[middle].at.x, key) <= 0) low = middle;
        else high = middle;
    }
    const struct point before = rows[low].at;
    if (!table->interpolate || low + 1 == table->rows.count || key <= before.x) return before.y;
    const struct point after = rows[low + 1].at;
    return before.y + (after.y - before.y) * (key - before.x) / (after.x - before.x);
}

static double call(struct evaluation *evaluation, const struct formula_node *node) {
    double arguments[FORMULA_ARGUMENTS_MAX];
    for (uint32_t i = 0; i < node->children.count; i++)
        arguments[i] = evaluate(evaluation, node->children.at[i]);
    if (node->kind == NODE_BUILTIN) {
        return node->builtin->call(
            &(struct builtin_call){arguments, node->children.count, evaluation->scene});
    }
    struct evaluation inner = {.scene = evaluation->scene, .arguments = arguments};
    const double value = evaluate(&inner, node->body->root);
    evaluation->faulted |= inner.faulted;
    return value;
}

/* Takes the divisor's sign, as a spreadsheet's MOD does. */
static double remainder_of(double a, double b) {
    const double whole = b * number_floor(a / b);
    return number_compare(a, whole) == 0 ? 0 : a - whole;
}

static double combine(enum node_kind kind, double a, double b) {
    switch (kind) {
    case NODE_ADD: return a + b;
    case NODE_SUBTRACT: return a - b;
    case NODE_MULTIPLY: return a * b;
    case NODE_DIVIDE: return b == 0 ? NAN : a / b;
    case NODE_REMAINDER: return b == 0 ? NAN : remainder_of(a, b);
    case NODE_POWER: return pow(a, b);
    case NODE_EQUAL: return number_compare(a, b) == 0;
    case NODE_UNEQUAL: return number_compare(a, b) != 0;
    case NODE_LESS: return number_compare(a, b) < 0;
    case NODE_AT_MOST: return number_compare(a, b) <= 0;
    case NODE_GREATER: return number_compare(a, b) > 0;
    default: return number_compare(a, b) >= 0;
    }
}

static bool is_true(struct evaluation *evaluation, const struct formula_node *node) {
    return number_compare(evaluate(evaluation, node), 0) != 0;
}

static double ask(const struct scene *scene, const struct formula_node *node) {
    const struct actor *actor = scene->roles[node->question.role].actor;
    const bool about_nothing = node->question.spec->about != KIND_COUNT && !node->question.about;
    if (about_nothing || !(actor || node->question.spec->impersonal)) return 0;
    return node->question.spec->answer(scene, actor, node->question.about);
}

static double evaluate_unchecked(struct evaluation *evaluation, const struct formula_node *node) {
    const struct formula_node *const *children = node->children.at;
    switch (node->kind) {
    case NODE_NUMBER: return node->number;
    case NODE_VALUE: return scene_read(evaluation->scene, node->read);
    case NODE_AMOUNT: return evaluation->scene->amount;
    case NODE_STACKS: return evaluation->scene->stacks;
    case NODE_ARGUMENT: return evaluation->arguments ? evaluation->arguments[node->argument] : 0;
    case NODE_QUESTION: return ask(evaluation->scene, node);
    case NODE_TABLE: return look_up(node->table, evaluate(evaluation, children[0]));
    case NODE_BUILTIN:
    case NODE_CALL: return call(evaluation, node);
    case NODE_IF: return evaluate(evaluation, children[is_true(evaluation, children[0]) ? 1 : 2]);
    case NODE_AND: return is_true(evaluation, children[0]) && is_true(evaluation, children[1]);
    case NODE_OR: return is_true(evaluation, children[0]) || is_true(evaluation, children[1]);
    case NODE_NOT: return !is_true(evaluation, children[0]);
    case NODE_NEGATE: return -evaluate(evaluation, children[0]);
    default: break;
    }
    const double left = evaluate(evaluation, children[0]); /* first, so that draws have one order */
    return combine(node->kind, left, evaluate(evaluation, children[1]));
}

static double evaluate(struct evaluation *evaluation, const struct formula_node *node) {
    const double value = evaluate_unchecked(evaluation, node);
    if (isfinite(value)) return value;
    evaluation->faulted = true;
    return 0;
}

static void report_fault(const struct formula *formula, struct formula_faults *faults) {
    array_reach(&faults->reported, formula->number);
    if (formula->number && faults->reported.at[formula->number]) return;
    faults->reported.at[formula->number] = true;
    struct buffer message = {0};
    path_describe(&message, formula->path);
    buffer_format(&message, "%s\"%s\" divided by zero or was not finite; that part counts as 0",
                  message.length ? ": " : "", formula->text);
    array_push(&faults->messages, buffer_text(&message));
}

double formula_value(const struct formula *formula, const struct scene *scene) {
    if (formula->root->kind == NODE_NUMBER) return formula->root->number;
    struct evaluation evaluation = {.scene = scene};
    const double value = evaluate(&evaluation, formula->root);
    if (evaluation.faulted) report_fault(formula, scene->faults);
    return value + 0.0;
}

bool formula_holds(const struct formula *formula, const struct scene *scene) {
    return !formula || number_compare(formula_value(formula, scene), 0) != 0;
}

bool formula_is_literal(const struct formula *formula, double *value) {
    if (!formula || formula->root->kind != NODE_NUMBER) return false;
    *value = formula->root->number;
    return true;
}

static bool names_a_secret(const struct formula_node *node, const struct content *content) {
    EACH_POINTER (child, &node->children) {
        if (names_a_secret(child, content)) return true;
    }
    if (node->kind == NODE_QUESTION)
        return node->question.about &&
               !definition_is_shown(node->question.spec->about, node->question.about);
    if (node->kind != NODE_VALUE) return false;
    const struct value_def *value = &content->values.at[node->read.value];
    return value->of &&
           !definition_is_shown(value->kind <= VALUE_STAT ? KIND_STAT : KIND_POOL, value->of);
}

bool formula_names_a_secret(const struct formula *formula, const struct content *content) {
    return names_a_secret(formula->root, content);
}

bool formula_blame(const struct formula *formula, const struct scene *scene, double sides[2]) {
    struct evaluation evaluation = {.scene = scene};
    const struct formula_node *node = formula->root;
    while (node->kind == NODE_AND)
        node = node->children.at[is_true(&evaluation, node->children.at[0])];
    if (node->kind < NODE_EQUAL) return false;
    for (int i = 0; i < 2; i++) sides[i] = evaluate(&evaluation, node->children.at[i]);
    return true;
}
