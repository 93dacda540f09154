/* What must be true of a world between any two steps, whatever its game. */
#pragma once

#include "tests/unit/support/play.h"

void play_require_soundness(const struct play *play);
