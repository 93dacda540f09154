#include "game/abilities/known.h"

#include "base/number.h"
#include "game/combat/effects.h"
#include "game/scene.h"
#include "game/stats/modifiers.h"
#include "game/stats/reviews.h"
#include "game/stats/values.h"

int64_t known_learned_rank(const struct actor *actor, const struct ability_def *ability) {
    EACH (learned, &actor->learned) {
        if (learned->ability == ability) return learned->rank;
    }
    return 0;
}

int64_t known_rank(const struct world *world, const struct actor *actor,
                   const struct ability_def *ability) {
    int64_t rank = known_learned_rank(actor, ability);
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (granted, &source.grants->abilities) {
            double granted_rank = source.kind == SOURCE_SKILL ? (double)source.rank : 1;
            if (granted != ability) continue;
            formula_is_literal(amounts_find(&source.grants->ranks, ability), &granted_rank);
            rank = whole_max(rank, (int64_t)granted_rank);
        }
        if (rank >= ability->max_rank) break;
    }
    return whole_min(rank, ability->max_rank);
}

void known_learn(struct world *world, struct actor *actor, const struct ability_def *ability,
                 int64_t rank) {
    if (rank == known_learned_rank(actor, ability)) return;
    uint32_t at = 0;
    while (at < actor->learned.count && actor->learned.at[at].ability != ability) at++;
    if (at == actor->learned.count) array_push(&actor->learned, (struct known_ability){ability});
    actor->learned.at[at].rank = rank;
    if (!rank) array_remove(&actor->learned, at);
    touch(world, actor, CHANGE_DURABLE, VISIBLE_SERVER);
    reviews_note_ability(world, actor, ability);
    values_pass_on(world, actor, VALUE_FACTS);
}

static void list_castable(struct ability_list *list, const struct ability_def *ability) {
    EACH_POINTER (listed, list) {
        if (listed == ability) return;
    }
    if (!ability->is_only_passive) array_push(list, ability);
}

struct ability_list known_list_castable(const struct world *world, const struct actor *actor) {
    struct ability_list list = {0};
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (ability, &source.grants->abilities) list_castable(&list, ability);
    }
    EACH (learned, &actor->learned) list_castable(&list, learned->ability);
    return list;
}

typedef ARRAY(struct known_ability) passive_list;

/* In the content's order, so that the order of hooks does not depend on the order of learning. */
static void list_passive(const struct world *world, const struct actor *actor,
                         const struct ability_def *ability, passive_list *list) {
    if (!ability->has_passive) return;
    uint32_t at = 0;
    while (at < list->count && list->at[at].ability->is.index < ability->is.index) at++;
    if (at == list->count || list->at[at].ability != ability)
        array_insert(list, at, (struct known_ability){ability, known_rank(world, actor, ability)});
}

void known_review_passives(struct world *world, struct actor *actor) {
    passive_list now = {0};
    actor->reviews &= ~(unsigned)REVIEW_PASSIVES;
    EACH (learned, &actor->learned) list_passive(world, actor, learned->ability, &now);
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (granted, &source.grants->abilities) list_passive(world, actor, granted, &now);
    }
    EACH (passive, &actor->passives) sources_changed(world, actor, &passive->ability->passive);
    actor->passives.count = 0;
    EACH (passive, &now) {
        array_push(&actor->passives, *passive);
        sources_changed(world, actor, &passive->ability->passive);
    }
    array_free(&now);
}

void known_end_lost_toggles(struct world *world, struct actor *actor) {
    EACH_POINTER (ability, &world->content->toggles) {
        bool has_switch = false;
        EACH_POINTER (other, &world->content->toggles)
            has_switch |= other->toggle == ability->toggle && known_rank(world, actor, other);
        if (!has_switch)
            effects_remove(world, actor, (struct effect_filter){.def = ability->toggle}, INT64_MAX);
    }
}

struct scene ability_scene(struct world *world, struct actor *actor,
                           const struct ability_def *ability) {
    struct scene scene = scene_of(world, actor);
    int64_t rank = known_rank(world, actor, ability);
    if (!rank && ability->combo.replaces) rank = known_rank(world, actor, ability->combo.replaces);
    scene.traits.ability = ability;
    scene.rank = (double)whole_max(1, rank);
    return scene;
}

double ability_number(const struct scene *scene, enum own_param own,
                      const struct formula *formula) {
    return fmax(
        0, param_modify(scene, scene->content->own_params[own], formula_or(formula, scene, 0)));
}

int64_t ability_ms(const struct scene *scene, enum own_param own, const struct formula *seconds) {
    return seconds || scene->content->modifies_params
               ? number_seconds_to_ms(ability_number(scene, own, seconds))
               : 0;
}

double ability_price(const struct scene *scene, const struct amount *cost) {
    return ability_number(scene, PARAM_COST, cost->formula);
}
