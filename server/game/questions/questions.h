/* What formulas may ask. */
#pragma once

#include "game/world.h"

/* Each ends with a zeroed one. */
extern const struct question_spec actor_questions[], deed_questions[], progress_questions[];

/* Every answer has this signature, and most need only a part of it. */
#define ANSWER(name) \
    static double name(__attribute__((unused)) const struct scene *scene, \
                       __attribute__((unused)) const struct actor *actor, \
                       __attribute__((unused)) const void *about)
