/* Whatever refers to something else does so rightly: zones, the index, timers, things, summons,
 * parties and lent effects. */
#pragma once

#include "tests/unit/support/play.h"

void play_require_sound_links(const struct play *play);
