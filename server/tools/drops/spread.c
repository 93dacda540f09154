/* A draw is listed value by value. Any other part of a formula is given to the game's evaluator
 * once for each choice of its children's values. */
#include "tools/drops/spread.h"

#include "base/number.h"
#include "base/text.h"
#include "content/formula_tree.h"

enum { WORK_MAX = 2000000 };

struct working {
    const struct formula *formula;
    const struct scene *scene;
    int64_t work_left;
};

static int compare_values(const void *a, const void *b) {
    const double left = ((const struct likelihood *)a)->value;
    const double right = ((const struct likelihood *)b)->value;
    return (left > right) - (left < right);
}

static bool gather(struct spread *spread) {
    array_sort(spread, compare_values);
    uint32_t kept = 0;
    EACH (each, spread) {
        if (kept && spread->at[kept - 1].value == each->value)
            spread->at[kept - 1].chance += each->chance;
        else if (each->chance > 0) spread->at[kept++] = *each;
    }
    spread->count = kept;
    return kept <= SPREAD_VALUES_MAX;
}

static bool add_dice(struct working *working, double dice, double sides, double offset,
                     double chance, struct spread *out) {
    const double ways = dice * (sides - 1) + 1;
    working->work_left -= (int64_t)fmin(WORK_MAX + 1, dice * sides * ways);
    if (dice > DICE_MAX || ways > SPREAD_VALUES_MAX || working->work_left < 0) return false;
    double *sums = memory_new((size_t)ways, sizeof *sums);
    sums[0] = chance;
    for (int die = 0; die < (int)dice; die++) {
        for (int sum = (int)ways - 1; sum >= 0; sum--) {
            for (int face = 1; face < (int)sides && face <= sum; face++)
                sums[sum] += sums[sum - face];
            sums[sum] /= sides;
        }
    }
    for (int sum = 0; sum < (int)ways; sum++)
        array_push(out, (struct likelihood){offset + dice + sum, sums[sum]});
    free(sums);
    return true;
}

static bool add_draw(struct working *working, const char *name, const struct formula_node *numbers,
                     double chance, struct spread *out) {
    const double a = numbers[0].number;
    const double b = numbers[1].number;
    if (text_equal(name, "chance")) {
        array_push(out, (struct likelihood){1, chance * number_clamp(a, 0, 1)});
        array_push(out, (struct likelihood){0, chance * (1 - number_clamp(a, 0, 1))});
        return true;
    }
    if (text_equal(name, "dice")) {
        const double sides = (double)number_to_count(b);
        return add_dice(working, sides > 0 ? (double)number_to_count(a) : 0, fmax(1, sides), 0,
                        chance, out);
    }
    const double low = number_ceil(fmin(a, b));
    const double sides = (double)number_to_count(number_floor(fmax(a, b)) - low) + 1;
    working->work_left -= (int64_t)fmin(sides, WORK_MAX);
    if (!text_equal(name, "random_int") || sides > SPREAD_VALUES_MAX) return false;
    for (int i = 0; i < (int)sides; i++)
        array_push(out, (struct likelihood){low + i, chance / sides});
    return true;
}

/* A part of a formula may divide by zero where the whole would not have come to it. */
static bool add_value(struct working *working, const struct formula_node *node, double chance,
                      struct spread *out) {
    struct formula part = *working->formula;
    struct formula_faults faults = {0};
    struct scene scene = *working->scene;
    part.root = node;
    scene.faults = &faults;
    array_push(out, (struct likelihood){formula_value(&part, &scene), chance});
    const bool is_sound = !faults.messages.count;
    EACH_POINTER (message, &faults.messages) free(message);
    array_free(&faults.messages);
    array_free(&faults.reported);
    return is_sound;
}

static bool combine(struct working *working, const struct formula_node *node,
                    const struct spread *spreads, struct spread *out) {
    const uint32_t count = node->children.count;
    struct formula_node numbers[FORMULA_ARGUMENTS_MAX] = {0};
    const struct formula_node *children[FORMULA_ARGUMENTS_MAX];
    uint32_t chosen[FORMULA_ARGUMENTS_MAX] = {0};
    struct formula_node filled = *node;
    filled.children.at = children;
    for (uint32_t carried = 0; carried < count || !out->count;) {
        double chance = 1;
        for (uint32_t i = 0; i < count; i++) {
            numbers[i].number = spreads[i].at[chosen[i]].value;
            chance *= spreads[i].at[chosen[i]].chance;
            children[i] = &numbers[i];
        }
        const bool is_draw = node->kind == NODE_BUILTIN && node->builtin->random;
        if (--working->work_left < 0 ||
            !(is_draw ? add_draw(working, node->builtin->name, numbers, chance, out)
                      : add_value(working, &filled, chance, out)))
            return false;
        for (carried = 0; carried < count && ++chosen[carried] == spreads[carried].count; carried++)
            chosen[carried] = 0;
    }
    return gather(out);
}

static bool spread_node(struct working *working, const struct formula_node *node,
                        struct spread *out) {
    struct spread spreads[FORMULA_ARGUMENTS_MAX] = {0};
    bool ok = node->children.count <= FORMULA_ARGUMENTS_MAX &&
              !(node->kind == NODE_CALL && (node->body->uses & USES_RANDOM));
    for (uint32_t i = 0; ok && i < node->children.count; i++)
        ok = spread_node(working, node->children.at[i], &spreads[i]);
    ok = ok && combine(working, node, spreads, out);
    for (uint32_t i = 0; i < FORMULA_ARGUMENTS_MAX; i++) array_free(&spreads[i]);
    return ok;
}

bool spread_of(const struct formula *formula, const struct scene *scene, struct spread *spread) {
    if (formula->uses & USES_RANDOM)
        return spread_node(&(struct working){formula, scene, WORK_MAX}, formula->root, spread);
    array_push(spread, (struct likelihood){formula_value(formula, scene), 1});
    return true;
}
