#include "game/economy/crafting.h"

#include <string.h>

#include "base/number.h"
#include "game/economy/bulk.h"
#include "game/items/goods.h"
#include "game/items/wallet.h"
#include "game/logic/plans.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/reach.h"

enum { CRAFTS_AT_ONCE_MAX = 1000 };

struct craft_arguments {
    const struct recipe_def *recipe;
    int64_t count;
};

static uint32_t count_terms(const struct recipe_def *recipe) {
    return recipe->takes.count + recipe->costs.count + recipe->gives.count;
}

/* Those of `takes`, `costs` and `gives`, in that order, worked out before anything changes. Free
 * them. */
static int64_t *count_amounts(const struct scene *scene, const struct recipe_def *recipe,
                              int64_t times) {
    const struct amounts *lists[] = {&recipe->takes, &recipe->costs, &recipe->gives};
    int64_t *counts = memory_new(count_terms(recipe), sizeof *counts);
    int64_t *next = counts;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        /* Under 2^53 x 2^10, so it cannot overflow. */
        EACH (amount, lists[i])
            *next++ = number_to_count(formula_value(amount->formula, scene)) * times;
    }
    return counts;
}

static bool terms_vary(const struct recipe_def *recipe) {
    bool vary = bulk_term_varies(recipe->requirement);
    EACH (taken, &recipe->takes) vary |= bulk_term_varies(taken->formula);
    EACH (cost, &recipe->costs) vary |= bulk_term_varies(cost->formula);
    EACH (given, &recipe->gives) vary |= bulk_term_varies(given->formula);
    return vary;
}

static bool exchange(const struct scene *scene, struct actor *actor,
                     const struct recipe_def *recipe, const int64_t *count, struct error *error) {
    EACH (taken, &recipe->takes) {
        if (!bag_check_has(actor, taken->of, *count, error)) return false;
        bag_take(scene->world, actor, taken->of, *count++);
    }
    EACH (cost, &recipe->costs) {
        if (!wallet_check_has(actor, cost->of, *count, error)) return false;
        wallet_add(scene->world, actor, cost->of, -*count++);
    }
    EACH (given, &recipe->gives) {
        const struct goods goods = {given->of};
        if (!goods_check_room(scene->world, actor, &goods, *count, error)) return false;
        goods_give(scene, actor, &goods, *count++);
    }
    return true;
}

static bool check_last_is_alike(const struct command *command,
                                const struct craft_arguments *craft) {
    const struct recipe_def *recipe = craft->recipe;
    if (craft->count == 1 || !count_terms(recipe) || !terms_vary(recipe)) return true;
    struct actor trial = trial_begin(command->world, command->actor);
    const struct scene scene = scene_of(command->world, &trial);
    int64_t *first = count_amounts(&scene, recipe, craft->count - 1);
    bool is_alike = exchange(&scene, &trial, recipe, first, command->error);
    int64_t *last = count_amounts(&scene, recipe, craft->count - 1);
    is_alike = is_alike && formula_holds(recipe->requirement, &scene) &&
               memcmp(first, last, count_terms(recipe) * sizeof *first) == 0;
    free(first);
    free(last);
    trial_end(&trial);
    return is_alike || bulk_refuse(recipe->is.id, command->error);
}

static bool check_may_craft(const struct command *command, const struct scene *scene,
                            const struct craft_arguments *craft) {
    const struct recipe_def *recipe = craft->recipe;
    return requirement_check(scene, recipe->requirement, "recipe", &recipe->is, command->error) &&
           reach_check_near(command->world, command->actor, recipe->station, command->error) &&
           bulk_check_actions(recipe->is.id, &recipe->actions, terms_vary(recipe), craft->count,
                              command->error);
}

static bool craft(const struct command *command, const struct craft_arguments *arguments,
                  bool only_checks) {
    const struct recipe_def *recipe = arguments->recipe;
    struct act act = {.scene = scene_of(command->world, command->actor), .origin = &recipe->is};
    if (!check_may_craft(command, &act.scene, arguments)) return false;
    struct plan plan = {.asker = command->actor};
    int64_t *counts = count_amounts(&act.scene, recipe, arguments->count);
    const bool ok =
        exchange(&act.scene, plan_trial(&plan, command->world), recipe, counts, command->error) &&
        check_last_is_alike(command, arguments) &&
        plan_check(&plan, &act, &recipe->actions, arguments->count, command->error);
    if (ok && !only_checks) {
        command->world->cause = (struct ledger_cause){"recipe", recipe->is.id};
        exchange(&act.scene, command->actor, recipe, counts, command->error);
        plan_run(&plan, &act, &recipe->actions, arguments->count);
    }
    plan_discard(&plan);
    free(counts);
    return ok;
}

bool crafting_check(const struct command *command, const struct recipe_def *recipe) {
    return craft(command, &(struct craft_arguments){recipe, 1}, true);
}

static bool handle_craft(const struct command *command, const void *given) {
    return craft(command, given, false);
}

const struct command_spec craft_command = {
    .op = {"craft",
           "Takes a recipe's inputs and gives its outputs, as one change. The outputs may use the "
           "room that the inputs leave.",
           .keyed = true,
           .arguments = FIELDS({AT(craft_arguments, recipe), FIELD_REF, "Which.", .required = true,
                                .kind = KIND_RECIPE},
                               {AT(craft_arguments, count), FIELD_WHOLE, "How many times.",
                                .fallback = "1", .min = 1, .max = CRAFTS_AT_ONCE_MAX})},
    .handle = handle_craft,
};
