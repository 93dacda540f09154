/* What an actor has by way of its definition, its gear and its effects. Nothing is added when a
 * source comes or subtracted when it goes: each answer is derived from the sources that are there.
 */
#pragma once

#include "game/world.h"

enum source_kind { SOURCE_ACTOR, SOURCE_ITEM, SOURCE_EFFECT };

struct grant_source {
    enum source_kind kind;
    const struct definition *def;
    const struct grants *grants;
    uint64_t instance, serial;
    const struct effect *effect; /* NULL unless it is one */
    uint32_t cursor;
};

/* Steps to the actor's next source. Start with a zeroed one. */
bool sources_next(const struct world *world, const struct actor *actor,
                  struct grant_source *source);

/* Call when a source comes, goes or changes in strength; then settle the actor's values. */
void sources_changed(struct world *world, struct actor *actor, const struct grants *grants);

/* How many granted tags answer to `tag`. */
uint32_t actor_count_tag(const struct world *world, const struct actor *actor,
                         const struct tag_def *tag);
/* The same, without the tags under it. */
uint32_t actor_count_exact_tag(const struct world *world, const struct actor *actor,
                               const struct tag_def *tag);
bool actor_has_ability(const struct world *world, const struct actor *actor,
                       const struct ability_def *ability);
bool actor_is_immune(const struct world *world, const struct actor *actor,
                     const struct effect_def *effect);
bool grants_answer_to(const struct grants *grants, const struct tag_def *asked);
