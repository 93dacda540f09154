#include "game/stats/sources.h"

#include "game/battle/battle.h"
#include "game/scene.h"
#include "game/stats/reviews.h"
#include "game/stats/values.h"

/* Fills in source number `at` of the source's kind, or a later one. False if there is none. */
static bool find_source(const struct world *world, const struct actor *actor, uint32_t at,
                        struct grant_source *source) {
    switch (source->kind) {
    case SOURCE_GAME: source->grants = &world->content->game.grants; return at == 0;
    case SOURCE_FACTION:
        if (at || !actor->faction) return false;
        source->def = &actor->faction->is;
        source->grants = &actor->faction->grants;
        return true;
    case SOURCE_ACTOR:
        source->def = &actor->def->is;
        source->grants = &actor->def->grants;
        return at == 0;
    case SOURCE_BATTLE:
        if (at || !actor->combatant) return false;
        source->def = &actor->battle->def->is;
        source->grants = &actor->battle->def->grants;
        return true;
    case SOURCE_SKILL:
        if (at >= actor->skills.count) return false;
        source->def = &actor->skills.at[at].def->is;
        source->grants = &actor->skills.at[at].def->grants;
        source->rank = source->copies = actor->skills.at[at].rank;
        return true;
    case SOURCE_STATE:
        if (at >= actor->states.count) return false;
        source->def = &actor->states.at[at].graph->is;
        source->grants = &actor->states.at[at].state->grants;
        source->serial = actor->states.at[at].serial;
        return true;
    case SOURCE_ITEM:
        while (at < world->content->slots.count && !actor->equipment[at].def) at++;
        if (at >= world->content->slots.count) return false;
        source->def = &actor->equipment[at].def->is;
        source->grants = &actor->equipment[at].def->grants;
        source->instance = actor->equipment[at].item;
        source->serial = actor->equipment[at].serial;
        source->next = at + 1;
        return true;
    case SOURCE_GEAR:
        if (at >= actor->gear_sources.count) return false;
        source->def = actor->gear_sources.at[at].def;
        source->grants = actor->gear_sources.at[at].grants;
        source->instance = actor->gear_sources.at[at].item;
        source->serial = actor->gear_sources.at[at].serial;
        source->amount = actor->gear_sources.at[at].amount;
        source->copies = actor->gear_sources.at[at].copies;
        return true;
    case SOURCE_EFFECT:
        if (at >= actor->effects.count) return false;
        source->effect = &actor->effects.at[at];
        source->def = &source->effect->def->is;
        source->grants = &source->effect->def->grants;
        source->instance = source->effect->serial;
        source->serial = source->effect->renewed ? source->effect->renewed : source->instance;
        return true;
    default:
        if (at >= actor->passives.count) return false;
        source->def = &actor->passives.at[at].ability->is;
        source->grants = &actor->passives.at[at].ability->passive;
        source->rank = actor->passives.at[at].rank;
        return true;
    }
}

bool sources_next(const struct world *world, const struct actor *actor,
                  struct grant_source *source) {
    uint32_t at = source->next;
    for (enum source_kind kind = source->kind; kind <= SOURCE_PASSIVE; kind++, at = 0) {
        *source = (struct grant_source){.kind = kind, .next = at + 1};
        if (find_source(world, actor, at, source)) return true;
    }
    return false;
}

struct scene source_scene(struct world *world, struct actor *actor,
                          const struct grant_source *source) {
    struct scene scene =
        source->effect ? scene_of_effect(world, actor, source->effect) : scene_of(world, actor);
    if (source->kind == SOURCE_GEAR) scene.amount = source->amount;
    if (source->rank) scene.rank = (double)source->rank;
    if (source->copies) scene.stacks = (double)source->copies;
    return scene;
}

void sources_changed(struct world *world, struct actor *actor, const struct grants *grants) {
    EACH (modifier, &grants->modifiers) {
        if (modifier->stat) values_mark_stale(world, actor, value_of_stat(modifier->stat));
    }
    EACH_POINTER (tag, &grants->tags)
        touch_key(world, actor, CHANGE_TAG, tag->visible, tag->is.index);
    EACH_POINTER (ability, &grants->abilities) reviews_note_ability(world, actor, ability);
    actor->moments |= grants->moments;
    if (grants->tags.count) actor->reviews |= REVIEW_TAGS;
    if (grants->auras.count) actor->reviews |= REVIEW_AURAS;
    if (grants->moments & MOMENT_BIT(MOMENT_SCHEDULE)) actor->reviews |= REVIEW_SCHEDULES;
    values_pass_on(world, actor, VALUE_FACTS);
}

static uint32_t count_tags(const struct world *world, const struct actor *actor,
                           const struct tag_def *asked, bool exact) {
    uint32_t count = 0;
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (tag, &source.grants->tags)
            count += exact ? tag == asked : tag_answers_to(tag, asked);
    }
    return count;
}

uint32_t actor_count_tag(const struct world *world, const struct actor *actor,
                         const struct tag_def *tag) {
    return count_tags(world, actor, tag, false);
}

uint32_t actor_count_exact_tag(const struct world *world, const struct actor *actor,
                               const struct tag_def *tag) {
    return count_tags(world, actor, tag, true);
}

uint64_t actor_damage_immunities(const struct world *world, const struct actor *actor) {
    uint64_t types = 0;
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (type, &source.grants->immune_damage) types |= UINT64_C(1) << type->is.index;
    }
    return types;
}

bool actor_is_immune(const struct world *world, const struct actor *actor,
                     const struct effect_def *effect) {
    for (struct grant_source source = {0};
         effect->grants.tags.count && sources_next(world, actor, &source);) {
        EACH_POINTER (immunity, &source.grants->immune) {
            if (tags_answer_to(&effect->grants.tags, immunity)) return true;
        }
    }
    return false;
}
