/* Monsters sleep while no player is near, with no timer at all. Players wake them, and give those
 * that scale their level, by looking around each few steps. */
#pragma once

#include "game/world.h"

/* A spawn that names a level has the last word. */
static inline bool rousing_scales(const struct actor *actor) {
    return actor->def->scaling && actor->spawn && !actor->spawn->level;
}

static inline bool rousing_counts(const struct actor *actor) {
    return actor->is_asleep || (rousing_scales(actor) && !actor->is_scaled);
}

void rousing_note_move(struct world *world, struct actor *actor);
/* Any actor has come into its zone. */
void rousing_note_arrival(struct world *world, struct actor *actor);
/* It is about to fight `other`: it wakes, and takes its level from it. */
void rousing_meet(struct world *world, struct actor *monster, const struct actor *other);
/* For its own thinking: true if it has fallen asleep, to wait until it is woken. */
bool rousing_dozes(struct world *world, struct actor *monster);
/* Without running it: its fibers have ended. */
void rousing_forget_sleep(struct actor *monster);
