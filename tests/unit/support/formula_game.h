/* A small game for formulas to ask about. Its player is level 1, with str 15 (10 before modifiers),
 * 100 hp, 3 herbs, 7 gold and the tag cc.stun. */
#pragma once

#include "tests/unit/support/fixtures.h"

struct stage *given_the_formula_game(void);
/* With that player in every role. `formula` is taken as it is, with real quotes. */
bool try_formula(struct stage *stage, const char *formula, double *value, struct error *error);
/* Fails the test if the formula is refused. */
double value_of(struct stage *stage, const char *formula);
