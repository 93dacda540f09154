#include "tools/check/bounds.h"

#include <math.h>

#include "content/content.h"

struct bounds {
    double low, high;
};

#define ANYTHING ((struct bounds){-INFINITY, INFINITY})

static struct bounds truth(bool may_be_false, bool may_be_true) {
    return (struct bounds){!may_be_false, may_be_true};
}

static bool may_be_false(struct bounds bounds) {
    return bounds.low <= 0 && bounds.high >= 0;
}

static bool may_be_true(struct bounds bounds) {
    return bounds.low != 0 || bounds.high != 0;
}

static struct bounds combine(enum node_kind kind, struct bounds a, struct bounds b) {
    const bool may_equal = a.low <= b.high && b.low <= a.high;
    const bool may_differ = a.low != b.high || a.high != b.low;
    switch (kind) {
    case NODE_AND:
        return truth(may_be_false(a) || may_be_false(b), may_be_true(a) && may_be_true(b));
    case NODE_OR:
        return truth(may_be_false(a) && may_be_false(b), may_be_true(a) || may_be_true(b));
    case NODE_EQUAL: return truth(may_differ, may_equal);
    case NODE_UNEQUAL: return truth(may_equal, may_differ);
    case NODE_LESS: return truth(a.high >= b.low, a.low < b.high);
    case NODE_AT_MOST: return truth(a.high > b.low, a.low <= b.high);
    case NODE_GREATER: return truth(a.low <= b.high, a.high > b.low);
    case NODE_AT_LEAST: return truth(a.low < b.high, a.high >= b.low);
    default: return ANYTHING;
    }
}

static struct bounds bounds_of(const struct node *node, const struct possibilities *possible) {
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
