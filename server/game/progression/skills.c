#include "game/progression/skills.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/number.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

/* Where that skill is, or would go. */
static uint32_t place_of(const struct actor *actor, const struct skill_def *skill) {
    uint32_t low = 0;
    for (uint32_t high = actor->skills.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (actor->skills.at[middle].def->is.index < skill->is.index) low = middle + 1;
        else high = middle;
    }
    return low;
}

int64_t skills_rank(const struct actor *actor, const struct skill_def *skill) {
    const uint32_t place = place_of(actor, skill);
    return place < actor->skills.count && actor->skills.at[place].def == skill
               ? actor->skills.at[place].rank
               : 0;
}

int64_t skills_spent(const struct actor *actor) {
    int64_t spent = 0;
    EACH (skill, &actor->skills) spent += skill->def->cost * skill->rank;
    return spent;
}

static bool lists_class(const struct actor_def *const *classes, uint32_t count,
                        const struct actor *actor) {
    for (uint32_t i = 0; i < count; i++) {
        if (classes[i] == actor->def) return true;
    }
    return false;
}

static bool is_connected(const struct actor *actor, const struct skill_def *skill) {
    if ((!skill->links.count && !skill->start_for.count) ||
        lists_class(skill->start_for.at, skill->start_for.count, actor))
        return true;
    EACH_POINTER (link, &skill->links) {
        if (skills_rank(actor, link)) return true;
    }
    return false;
}

static bool check_prerequisites(const struct actor *actor, const struct skill_def *skill,
                                struct error *error) {
    const char *id = skill->is.id;
    EACH (need, &skill->needs) {
        const struct skill_def *needed = need->of;
        double rank = 1;
        formula_is_literal(need->formula, &rank);
        if ((double)skills_rank(actor, needed) < rank)
            return refuse_with(error, ERROR_REQUIREMENT_NOT_MET,
                               DETAILS(TEXT_DETAIL("skill", id),
                                       TEXT_DETAIL("needs", needed->is.id),
                                       NUMBER_DETAIL("rank", rank)),
                               "%s needs %s at rank %g", id, needed->is.id, rank);
    }
    return is_connected(actor, skill) ||
           refuse_with(error, ERROR_REQUIREMENT_NOT_MET,
                       DETAILS(TEXT_DETAIL("skill", id), TEXT_DETAIL("reason", "not_linked")),
                       "%s is not linked to a skill that you have", id);
}

/* All but `requires`, which counts only when a rank is learned. */
static bool check_fit(const struct actor *actor, const struct skill_def *skill,
                      struct error *error) {
    const char *id = skill->is.id;
    const struct skill_tree_def *tree = skill->tree;
    if (tree->classes.count && !lists_class(tree->classes.at, tree->classes.count, actor))
        return refuse_with(error, ERROR_FORBIDDEN,
                           DETAILS(TEXT_DETAIL("skill", id), TEXT_DETAIL("tree", tree->is.id)),
                           "%s is in the tree %s, which is not for a %s", id, tree->is.id,
                           actor->def->is.id);
    if (skills_rank(actor, skill) >= skill->max_rank)
        return refuse_with(error, ERROR_LIMIT_REACHED,
                           DETAILS(TEXT_DETAIL("skill", id), NUMBER_DETAIL("max", skill->max_rank)),
                           "%s is at its highest rank", id);
    if (!check_prerequisites(actor, skill, error)) return false;
    if (actor_level(actor) < skill->level)
        return refuse_with(error, ERROR_REQUIREMENT_NOT_MET,
                           DETAILS(TEXT_DETAIL("skill", id), NUMBER_DETAIL("level", skill->level)),
                           "%s needs level %" PRId64, id, skill->level);
    const int64_t have = skills_unspent(actor);
    return skill->cost <= have ||
           refuse_with(error, ERROR_NOT_ENOUGH,
                       DETAILS(TEXT_DETAIL("skill", id), NUMBER_DETAIL("need", skill->cost),
                               NUMBER_DETAIL("have", have)),
                       "%s needs %" PRId64 " skill points; you have %" PRId64, id, skill->cost,
                       have);
}

bool skills_check_next(struct world *world, struct actor *actor, const struct skill_def *skill,
                       struct error *error) {
    const struct scene scene = scene_of(world, actor);
    return check_fit(actor, skill, error) &&
           requirement_check(&scene, skill->requirement, "skill", &skill->is, error);
}

static void raise_rank(struct actor *actor, const struct skill_def *skill) {
    const uint32_t place = place_of(actor, skill);
    if (!skills_rank(actor, skill))
        array_insert(&actor->skills, place, (struct learned_skill){skill});
    actor->skills.at[place].rank++;
}

static void note_points(struct world *world, struct actor *actor) {
    touch(world, actor, CHANGE_SKILL_POINTS, VISIBLE_OWNER);
    values_pass_on(world, actor, VALUE_FACTS);
}

static void note_skill(struct world *world, struct actor *actor, const struct skill_def *skill) {
    touch_key(world, actor, CHANGE_SKILL, VISIBLE_OWNER, skill->is.index);
    sources_changed(world, actor, &skill->grants);
    note_points(world, actor);
}

static int64_t capped(int64_t points) {
    return whole_min(points, WHOLE_MAX / 2);
}

static void count_levels(struct world *world, struct actor *actor) {
    double values[] = {[VALUE_LEVEL] = 0};
    struct scene scene = scene_of(world, NULL);
    scene.roles[ROLE_HOLDER].values = values;
    for (int64_t level = whole_max(1, actor->counted_level) + 1; level <= actor_level(actor);
         level++) {
        values[VALUE_LEVEL] = (double)level;
        actor->level_skill_points = capped(
            actor->level_skill_points +
            number_to_count(formula_value(world->content->game.levels.skill_points, &scene)));
    }
    actor->counted_level = actor_level(actor);
}

void skills_follow_level(struct world *world, struct actor *actor) {
    if (!world->content->skills.count || !actor_is_played(actor)) return;
    count_levels(world, actor);
    note_points(world, actor);
}

void skills_give_points(struct world *world, struct actor *actor, int64_t points) {
    actor->given_skill_points = capped(actor->given_skill_points + points);
    note_points(world, actor);
}

void skills_forget_all(struct world *world, struct actor *actor) {
    EACH (skill, &actor->skills) note_skill(world, actor, skill->def);
    array_free(&actor->skills);
}

void skills_restored(struct world *world, struct actor *actor) {
    if (!world->content->skills.count) return;
    count_levels(world, actor);
    __typeof__(actor->skills) saved = actor->skills;
    memset(&actor->skills, 0, sizeof actor->skills);
    struct error unfit;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH (skill, &saved) {
            while (skills_rank(actor, skill->def) < skill->rank &&
                   check_fit(actor, skill->def, &unfit)) {
                raise_rank(actor, skill->def);
                has_grown = true;
            }
        }
    }
    EACH (skill, &saved) {
        if (skills_rank(actor, skill->def) >= skill->rank) continue;
        char *warning = memory_format(
            "saved ranks of the skill '%s' no longer fit its tree; their points are refunded",
            skill->def->is.id);
        world_warn(world, warning);
        free(warning);
        note_skill(world, actor, skill->def);
    }
    array_free(&saved);
}

struct learning {
    const struct skill_def *skill;
};

static bool handle_learn(const struct command *command, const void *given) {
    const struct skill_def *skill = ((const struct learning *)given)->skill;
    if (!skills_check_next(command->world, command->actor, skill, command->error)) return false;
    raise_rank(command->actor, skill);
    note_skill(command->world, command->actor, skill);
    values_settle(command->world, command->actor);
    write_integer(command->result, "rank", skills_rank(command->actor, skill));
    return true;
}

const struct command_spec skill_learn_command = {
    .op = {"skill.learn", "Spends skill points on the next rank of a skill.", .keyed = true,
           .arguments = FIELDS(
               {AT(learning, skill), FIELD_REF, "Which.", .required = true, .kind = KIND_SKILL},
               UNIT_FIELD),
           .result = FIELDS({RESULT("rank"), FIELD_WHOLE, "Its rank now.", .required = true})},
    .handle = handle_learn,
    .when_dead = true,
};
