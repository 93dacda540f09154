/* Many players at play: a town of 2,000 in groups of 50, and a city of 10,000 in groups of 10. */
#pragma once

#include "load.h"
#include "measures.h"

enum { TOWN_GROUP = 50 };

/* Starts questd, on the database that is there if any, and fills the town. */
void town_open(const struct rig *rig, struct load *load);

/* The server's CPU time in ms for each second of play. */
struct sample town_beside_colyseus(const struct rig *rig, double seconds);
struct sample town_beside_floor(const struct rig *rig, double seconds);
/* The peak of resident memory and, second, of the WAL, in MB: in the last quarter of 20 minutes,
 * and as the floor in the second. */
struct sample town_soak(const struct rig *rig, double seconds);

/* The 99th percentile of the wait for a reply, in ms. */
struct sample town_city_reply(const struct rig *rig, double seconds);
/* Seconds from SIGTERM until everyone has resumed and entered again. */
struct sample town_city_restart(const struct rig *rig, double seconds);
