/* What the size of a bag adds to the cost of moving one item in it. */
#pragma once

#include "measures.h"

/* The server's CPU time for each move, in microseconds: among 1,000 items, and as the floor 10. */
struct sample bags_move_cost(const struct rig *rig, double seconds);
