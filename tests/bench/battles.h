/* What battles in turns cost while the computer plays them. */
#pragma once

#include "measures.h"

/* Whole battles for each second of CPU time, 100 at once. */
struct sample battles_rate(const struct rig *rig, double seconds);

/* CPU time for each whole battle, in microseconds: 1,000 at once, and as the floor 100. */
struct sample battles_crowded_cost(const struct rig *rig, double seconds);
