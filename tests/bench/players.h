/* Brings bots into the benchmark's game, by the requests that any client would send. */
#pragma once

#include "load.h"

enum placing { PLACED_TOGETHER, PLACED_APART };

/* Each logs in, enters with a new character, and puts on its hood. Nothing is left unsaved. */
void players_enter(struct load *load, enum placing placing);

/* All the others subscribe to the first. */
void players_follow_first(struct load *load);

/* Ends the run unless each sees exactly that many others. */
void players_expect_in_view(struct load *load, uint32_t others);
