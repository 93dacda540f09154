#include "game/stats/sources.h"

#include "game/stats/values.h"

bool sources_next(const struct world *world, const struct actor *actor,
                  struct grant_source *source) {
    const uint32_t slots = world->content->slots.count;
    uint32_t at = source->cursor;
    while (at >= 1 && at <= slots && !actor->equipment[at - 1].def) at++;
    if (at == 0) {
        *source = (struct grant_source){
            .kind = SOURCE_ACTOR, .def = &actor->def->is, .grants = &actor->def->grants};
    } else if (at <= slots) {
        const struct worn *worn = &actor->equipment[at - 1];
        *source = (struct grant_source){.kind = SOURCE_ITEM,
                                        .def = &worn->def->is,
                                        .grants = &worn->def->grants,
                                        .instance = worn->item,
                                        .serial = worn->serial};
    } else if (at - slots - 1 < actor->effects.count) {
        const struct effect *effect = &actor->effects.at[at - slots - 1];
        *source =
            (struct grant_source){.kind = SOURCE_EFFECT,
                                  .def = &effect->def->is,
                                  .grants = &effect->def->grants,
                                  .instance = effect->serial,
                                  .serial = effect->renewed ? effect->renewed : effect->serial,
                                  .effect = effect};
    } else {
        return false;
    }
    source->cursor = at + 1;
    return true;
}

void sources_changed(struct world *world, struct actor *actor, const struct grants *grants) {
    EACH (modifier, &grants->modifiers)
        values_mark_stale(world, actor, value_of_stat(modifier->stat));
    EACH_POINTER (tag, &grants->tags)
        touch_key(world, actor, CHANGE_TAG, tag->visible, tag->is.index);
    EACH_POINTER (ability, &grants->abilities)
        touch_key(world, actor, CHANGE_ABILITY, VISIBLE_OWNER, ability->is.index);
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

bool actor_has_ability(const struct world *world, const struct actor *actor,
                       const struct ability_def *ability) {
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (granted, &source.grants->abilities) {
            if (granted == ability) return true;
        }
    }
    return false;
}

bool grants_answer_to(const struct grants *grants, const struct tag_def *asked) {
    EACH_POINTER (granted, &grants->tags) {
        if (tag_answers_to(granted, asked)) return true;
    }
    return false;
}

bool actor_is_immune(const struct world *world, const struct actor *actor,
                     const struct effect_def *effect) {
    for (struct grant_source source = {0};
         effect->grants.tags.count && sources_next(world, actor, &source);) {
        EACH_POINTER (immunity, &source.grants->immune) {
            if (grants_answer_to(&effect->grants, immunity)) return true;
        }
    }
    return false;
}
