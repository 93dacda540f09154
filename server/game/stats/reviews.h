/* What must be looked at again once an actor's sources have changed. */
#pragma once

#include "game/world.h"

enum review {
    REVIEW_PASSIVES = 1U << 0U,
    REVIEW_TAGS = 1U << 1U,
    /* These may start or end things, so they get a step of their own, due at once. */
    REVIEW_AURAS = 1U << 2U,
    REVIEW_SCHEDULES = 1U << 3U,
    REVIEW_TOGGLES = 1U << 4U,
    REVIEW_LIFE = 1U << 5U, /* its own graphs and behaviour are to start */
    REVIEW_HONORS = 1U << 6U,
};

/* The actor may have gained or lost it, or a rank of it. */
void reviews_note_ability(struct world *world, struct actor *actor,
                          const struct ability_def *ability);
/* The actor has entered the world, or come back to life. Settle its values afterwards. */
void reviews_note_life(const struct world *world, struct actor *actor);

/* For values_settle, once the values are current. */
void reviews_run(struct world *world, struct actor *actor);
void reviews_on_alarm(struct world *world, struct actor *actor, uint64_t key);
