/* What players and battles cost while nobody acts. */
#pragma once

#include "measures.h"

/* The server's CPU time in ms for each second, while 1,000 battles wait for their players, and as
 * the floor while those players are in none. */
struct sample waiting_battles_cost(const struct rig *rig, double seconds);

/* The percentage of a core that 2,000 idle players take. */
struct sample waiting_players_cost(const struct rig *rig, double seconds);
