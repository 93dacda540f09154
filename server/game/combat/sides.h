/* Who may fight whom. */
#pragma once

#include "game/actor.h"

/* They are one, or of one party, or one is the summon of such. */
bool actors_are_together(const struct actor *a, const struct actor *b);
bool actors_are_enemies(const struct actor *attacker, const struct actor *other);
bool actors_are_allies(const struct actor *a, const struct actor *b);
/* All but the sieve's filter. */
bool sieve_admits(const struct sieve *sieve, const struct actor *owner, const struct actor *other);
/* The filter, for `other` as the target. */
bool sieve_passes(const struct sieve *sieve, const struct scene *scene, struct actor *other);
