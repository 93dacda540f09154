/* The blackboard, and the saved variables. */
#pragma once

#include "game/world.h"

/* The one that the actor has, or shares. `actor` may be NULL, which has only the world's. */
double variable_get(const struct world *world, const struct actor *actor,
                    const struct variable_def *def);
/* `setter`, who may be NULL, is not answered until a saved one is on disk. */
void variable_set(struct world *world, struct actor *actor, const struct variable_def *def,
                  double value, const struct actor *setter);
/* The same. Where nodes share the game, the store does the adding to one of the world's. */
void variable_add(struct world *world, struct actor *actor, const struct variable_def *def,
                  double amount, const struct actor *setter);
/* One of the world's has that value elsewhere. Nothing is saved. */
void variable_adopt(struct world *world, const struct variable_def *def, double value);

/* In one of the `variables` arrays, which may be NULL. One that is not set is at its start. */
bool variable_is_set(const double *variables, const struct variable_def *def);
/* For a loader: sets it in one of the `variables` arrays, and tells nobody. */
void variable_restore(const struct content *content, double **variables,
                      const struct variable_def *def, double value);
/* After the zones' and the world's have been restored. */
void variables_restored(struct world *world);
void variables_clear_blackboard(struct world *world, struct actor *actor);
/* The actor is in another zone. Settle its values afterwards. */
void variables_follow_zone(struct world *world, struct actor *actor);

static inline enum change_kind variable_change_kind(const struct variable_def *def) {
    return def->scope <= VARIABLE_OF_CHARACTER ? CHANGE_VARIABLE : CHANGE_SHARED_VARIABLE;
}

/* Each player is told of a shared one as of something of its own. */
static inline enum visibility variable_audience(const struct variable_def *def) {
    return def->scope <= VARIABLE_OF_CHARACTER || def->visible == VISIBLE_SERVER ? def->visible
                                                                                 : VISIBLE_OWNER;
}
