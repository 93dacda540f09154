/* What an actor has by way of the game, its faction, its definition, its gear and so on. Nothing is
 * added when a source comes or subtracted when it goes: each answer is derived from the sources
 * that are there.
 */
#pragma once

#include "game/world.h"

/* In the order in which they are gone through, which is also that of their hooks. */
enum source_kind {
    SOURCE_GAME,
    SOURCE_FACTION,
    SOURCE_BATTLE,
    SOURCE_ACTOR,
    SOURCE_SKILL,
    SOURCE_STATE,
    SOURCE_ITEM,
    SOURCE_GEAR,
    SOURCE_EFFECT,
    SOURCE_PASSIVE
};

struct grant_source {
    enum source_kind kind;
    const struct definition *def; /* NULL for the game */
    const struct grants *grants;
    uint64_t instance, serial;
    const struct effect *effect; /* NULL unless it is one */
    int64_t rank;                /* a passive's or a skill's */
    int64_t copies;              /* what a skill's or a relic's modifiers are multiplied by */
    double amount;               /* an affix's */
    uint32_t next;               /* among those of its kind */
};

/* Steps to the actor's next source. Start with a zeroed one. */
bool sources_next(const struct world *world, const struct actor *actor,
                  struct grant_source *source);

/* For the formulas of what it grants. */
struct scene source_scene(struct world *world, struct actor *actor,
                          const struct grant_source *source);

/* Call when a source comes, goes or changes in strength; then settle the actor's values. */
void sources_changed(struct world *world, struct actor *actor, const struct grants *grants);

/* How many granted tags answer to `tag`. */
uint32_t actor_count_tag(const struct world *world, const struct actor *actor,
                         const struct tag_def *tag);
/* The same, without the tags under it. */
uint32_t actor_count_exact_tag(const struct world *world, const struct actor *actor,
                               const struct tag_def *tag);
bool actor_is_immune(const struct world *world, const struct actor *actor,
                     const struct effect_def *effect);
/* A bit for each damage type. */
uint64_t actor_damage_immunities(const struct world *world, const struct actor *actor);
