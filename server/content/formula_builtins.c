/* The functions that every game has. */
#include "base/number.h"
#include "base/text.h"
#include "content/content.h"
#include "content/formula_tree.h"

enum { ROUND_DECIMALS_MAX = 9 };

static double call_min(const struct builtin_call *call) {
    double least = call->arguments[0];
    for (uint32_t i = 1; i < call->count; i++) least = fmin(least, call->arguments[i]);
    return least;
}

static double call_max(const struct builtin_call *call) {
    double most = call->arguments[0];
    for (uint32_t i = 1; i < call->count; i++) most = fmax(most, call->arguments[i]);
    return most;
}

static double call_clamp(const struct builtin_call *call) {
    return number_clamp(call->arguments[0], call->arguments[1], call->arguments[2]);
}

static double call_abs(const struct builtin_call *call) {
    return fabs(call->arguments[0]);
}

static double call_floor(const struct builtin_call *call) {
    return number_floor(call->arguments[0]);
}

static double call_ceil(const struct builtin_call *call) {
    return number_ceil(call->arguments[0]);
}

static double call_round(const struct builtin_call *call) {
    const double decimals = call->count > 1 ? number_round(call->arguments[1]) : 0;
    const int places = (int)number_clamp(decimals, -ROUND_DECIMALS_MAX, ROUND_DECIMALS_MAX);
    if (places >= 0) return number_round_to(call->arguments[0], places);
    const double step = pow(10, -places);
    return number_round(call->arguments[0] / step) * step;
}

static double call_round_half_down(const struct builtin_call *call) {
    return number_round_half_down(call->arguments[0]);
}

static double call_sqrt(const struct builtin_call *call) {
    return sqrt(call->arguments[0]);
}

static double call_log(const struct builtin_call *call) {
    return log(call->arguments[0]) / (call->count > 1 ? log(call->arguments[1]) : 1);
}

static double call_exp(const struct builtin_call *call) {
    return exp(call->arguments[0]);
}

static double draw_fraction(const struct scene *scene) {
    return scene->luck == LUCK_DRAWN ? random_fraction(scene->random) : scene->luck == LUCK_HIGHEST;
}

static double draw_below(const struct scene *scene, uint64_t bound) {
    if (scene->luck == LUCK_DRAWN) return (double)random_below(scene->random, bound);
    return scene->luck == LUCK_HIGHEST ? (double)(bound - 1) : 0;
}

static double call_random(const struct builtin_call *call) {
    const double low = call->count > 1 ? call->arguments[0] : 0;
    const double high = call->count ? call->arguments[call->count - 1] : 1;
    return low + (high - low) * draw_fraction(call->scene);
}

static double call_random_int(const struct builtin_call *call) {
    const double low = number_ceil(fmin(call->arguments[0], call->arguments[1]));
    const double high = number_floor(fmax(call->arguments[0], call->arguments[1]));
    return low + draw_below(call->scene, (uint64_t)number_to_count(high - low) + 1);
}

static double call_chance(const struct builtin_call *call) {
    return call->arguments[0] >= 1 - draw_fraction(call->scene) && call->arguments[0] > 0;
}

static double call_dice(const struct builtin_call *call) {
    const int64_t dice = number_to_count(call->arguments[0]);
    const uint64_t sides = (uint64_t)number_to_count(call->arguments[1]);
    if (dice > DICE_MAX) return NAN;
    double total = 0;
    for (int64_t i = 0; sides && i < dice; i++) total += 1 + draw_below(call->scene, sides);
    return total;
}

static double call_solid(const struct builtin_call *call) {
    const struct actor *holder = call->scene->roles[ROLE_HOLDER].actor;
    return holder && call->scene->content->vocabulary->is_solid(
                         holder, (struct point){call->arguments[0], call->arguments[1]});
}

const struct builtin_spec builtin_specs[] = {
    {"min", "min(a, b, ...)", "The least.", 1, FORMULA_ARGUMENTS_MAX, .call = call_min},
    {"max", "max(a, b, ...)", "The greatest.", 1, FORMULA_ARGUMENTS_MAX, .call = call_max},
    {"clamp", "clamp(x, low, high)", "`x`, kept within the two.", 3, 3, .call = call_clamp},
    {"abs", "abs(x)", "`x` without its sign.", 1, 1, .call = call_abs},
    {"floor", "floor(x)", "Rounded down.", 1, 1, .call = call_floor},
    {"ceil", "ceil(x)", "Rounded up.", 1, 1, .call = call_ceil},
    {"round", "round(x), round(x, decimals)", "Rounded; halves go away from zero.", 1, 2,
     .call = call_round},
    {"round_half_down", "round_half_down(x)", "Rounded; halves go towards zero.", 1, 1,
     .call = call_round_half_down},
    {"sqrt", "sqrt(x)", "The square root.", 1, 1, .call = call_sqrt},
    {"log", "log(x), log(x, base)", "The logarithm; natural unless a base is given.", 1, 2,
     .call = call_log},
    {"exp", "exp(x)", "e to the power of `x`.", 1, 1, .call = call_exp},
    {"random", "random(), random(high), random(low, high)",
     "A draw from `low` (0) up to but not including `high` (1).", 0, 2, .call = call_random,
     .random = true},
    {"random_int", "random_int(low, high)", "A whole number; both ends are included.", 2, 2,
     .call = call_random_int, .random = true},
    {"chance", "chance(p)", "1 with the probability `p` (0 to 1), else 0.", 1, 1,
     .call = call_chance, .random = true},
    {"dice", "dice(count, sides), 2d6", "The sum of up to 1,000 dice.", 2, 2, .call = call_dice,
     .random = true},
    {"solid", "solid(x, y)", "Whether that point of the holder's zone is blocked, or outside it.",
     2, 2, .call = call_solid, .uses = USES_HOLDER | USES_MOMENT},
    {0},
};

const struct builtin_spec *builtin_find(const char *name) {
    for (const struct builtin_spec *spec = builtin_specs; spec->name; spec++) {
        if (text_equal(spec->name, name)) return spec;
    }
    return NULL;
}
