#include "tools/check/bounds.h"

#include <math.h>

#include "base/number.h"
#include "content/content.h"

struct bounds {
    double low, high;
};

#define ANYTHING ((struct bounds){-INFINITY, INFINITY})

static struct bounds truth(bool may_be_false, bool may_be_true) {
    return (struct bounds){!may_be_false, may_be_true};
}

/* As formulas compare, so that numbers which are nearly equal count as equal here too. */
static bool is_less(double a, double b) {
    return number_compare(a, b) < 0;
}

static bool may_be_false(struct bounds bounds) {
    return !is_less(0, bounds.low) && !is_less(bounds.high, 0);
}

static bool may_be_true(struct bounds bounds) {
    return is_less(bounds.low, 0) || is_less(0, bounds.high);
}

static struct bounds combine(enum node_kind kind, struct bounds a, struct bounds b) {
    const bool may_be_less = is_less(a.low, b.high);
    const bool may_be_greater = is_less(b.low, a.high);
    const bool may_be_at_most = !is_less(b.high, a.low);
    const bool may_be_at_least = !is_less(a.high, b.low);
    const bool may_equal = may_be_at_most && may_be_at_least;
    const bool may_differ = may_be_less || may_be_greater;
    switch (kind) {
    case NODE_AND:
        return truth(may_be_false(a) || may_be_false(b), may_be_true(a) && may_be_true(b));
    case NODE_OR:
        return truth(may_be_false(a) && may_be_false(b), may_be_true(a) || may_be_true(b));
    case NODE_EQUAL: return truth(may_differ, may_equal);
    case NODE_UNEQUAL: return truth(may_equal, may_differ);
    case NODE_LESS: return truth(may_be_at_least, may_be_less);
    case NODE_AT_MOST: return truth(may_be_greater, may_be_at_most);
    case NODE_GREATER: return truth(may_be_at_most, may_be_greater);
    case NODE_AT_LEAST: return truth(may_be_less, may_be_at_least);
    default: return ANYTHING;
    }
}

static struct bounds bounds_of(const struct formula_node *node,
                               const struct possibilities *possible) {
    switch (node->kind) {
    case NODE_NUMBER: return (struct bounds){node->number, node->number};
    case NODE_VALUE:
        return node->read.value == VALUE_LEVEL && node->read.role == ROLE_HOLDER
                   ? (struct bounds){1, possible->highest_level}
                   : ANYTHING;
    case NODE_QUESTION:
        return possible->can_be(possible, node->question.spec, node->question.about)
                   ? ANYTHING
                   : (struct bounds){0, 0};
    case NODE_CALL: return bounds_of(node->body->root, possible);
    case NODE_NOT: {
        const struct bounds inner = bounds_of(node->children.at[0], possible);
        return truth(may_be_true(inner), may_be_false(inner));
    }
    default:
        if (node->children.count != 2) return ANYTHING;
        return combine(node->kind, bounds_of(node->children.at[0], possible),
                       bounds_of(node->children.at[1], possible));
    }
}

bool bounds_may_hold(const struct formula *condition, const struct possibilities *possibilities) {
    return !condition || may_be_true(bounds_of(condition->root, possibilities));
}
