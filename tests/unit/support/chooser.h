/* A move that is being drawn, and the draws that requests and actions share. */
#pragma once

#include "tests/unit/support/moves.h"

/* No call has two arguments that draw: C leaves their order open, and a seed must mean the same
 * play under every compiler. */
struct chooser {
    const struct stage *stage;
    const struct actor *actor;
    struct random *random;
    struct move move;
};

int below(const struct chooser *chooser, uint32_t bound);
bool one_in(const struct chooser *chooser, uint32_t odds);
/* NULL if the game has none of that kind. */
const struct definition *any_definition(const struct chooser *chooser, enum kind kind);
/* Mostly one in the same zone. */
actor_id any_actor(const struct chooser *chooser);
/* Whether a battle waits for that character. */
bool is_awaited(const struct actor *actor);

/* These add to the move's text. */
__attribute__((format(printf, 2, 3))) void say(struct chooser *chooser, const char *format, ...);
void say_id(struct chooser *chooser, const char *key, enum kind kind);
void say_count(struct chooser *chooser, const char *key, uint32_t most);
/* Now and then it is outside the zone. */
void say_point(struct chooser *chooser, const char *key);
