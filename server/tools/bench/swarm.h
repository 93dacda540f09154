/* A run from end to end: the bots enter, play on a schedule, and wait for their last replies. */
#pragma once

#include "tools/bench/bot.h"

enum { ENTERING_SECONDS_MAX = 600 };

/* False if they did not all enter. SIGINT and SIGTERM cut the play short. */
bool swarm_run(const struct plan *plan, const struct target *target, const struct lore *lore,
               struct tally *tally, struct error *error);
