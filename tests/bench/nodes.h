/* What it costs to keep a world in PostgreSQL, and to share it between nodes. */
#pragma once

#include "measures.h"

/* Acknowledged equips a second, beside single commits on the same cluster. */
struct sample nodes_durable_rate(const struct rig *rig, double seconds);
/* The nodes' CPU time for a second of one player's play, in microseconds: two, beside one. */
struct sample nodes_cost_of_two(const struct rig *rig, double seconds);
