/* Sets the scene in which a formula is worked out. */
#pragma once

#include "game/world.h"

/* `actor` may be NULL. */
static inline struct participant participant_of(struct actor *actor) {
    return actor ? (struct participant){.id = actor->id, .actor = actor, .values = actor->values}
                 : (struct participant){0};
}

/* One actor, or nobody, in every role. */
static inline struct scene scene_of(struct world *world, struct actor *actor) {
    const struct participant who = participant_of(actor);
    return (struct scene){.world = world,
                          .content = world->content,
                          .random = &world->random,
                          .faults = &world->faults,
                          .roles = {who, who, who, who},
                          .stacks = 1,
                          .rank = 1};
}

/* Whoever has that id, as seen from `holder`, who may be away. */
static inline struct participant participant_by_id(struct world *world, struct actor *holder,
                                                   actor_id id) {
    struct participant who =
        participant_of(holder && id == holder->id ? holder : actor_find(world, id));
    who.id = id;
    return who;
}

/* The bearer is the holder and the target. The caster, as it was, is the source too. */
static inline struct scene scene_of_effect(struct world *world, struct actor *bearer,
                                           const struct effect *effect) {
    struct scene scene = scene_of(world, bearer);
    struct participant caster = participant_by_id(world, bearer, effect->caster);
    if (effect->capture) caster.captured = effect->capture->values;
    scene.roles[ROLE_SOURCE] = scene.roles[ROLE_CASTER] = caster;
    scene.stacks = (double)effect->stacks;
    scene.amount = effect->amount;
    return scene;
}

/* With one holder: the caller. */
static inline struct capture *capture_new(const struct content *content) {
    struct capture *capture =
        memory_new(1, sizeof *capture + content->captured.count * sizeof(double));
    capture->holders = 1;
    return capture;
}

/* Both accept NULL. */
static inline struct capture *capture_hold(struct capture *capture) {
    if (capture) capture->holders++;
    return capture;
}

static inline void capture_release(struct capture *capture) {
    if (capture && --capture->holders == 0) free(capture);
}

/* Both accept NULL. */
static inline struct chain *chain_hold(struct chain *chain) {
    if (chain) chain->holders++;
    return chain;
}

static inline void chain_release(struct chain *chain) {
    while (chain && --chain->holders == 0) {
        struct chain *earlier = chain->earlier;
        free(chain);
        chain = earlier;
    }
}
