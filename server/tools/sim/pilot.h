/* Plays a build: whenever the character is free, it casts what it can, in the order of priority,
 * and walks up to what is out of range. It never dodges or retreats. */
#pragma once

#include "tools/sim/fight.h"

/* It decides at least this often, and casts no ability more often. */
enum { PILOT_PACE_MS = 100 };

struct pilot {
    struct world *world;
    struct actor *actor;
    struct tally *tally;
    ARRAY(struct urge) urges;
    double reach; /* that it is walking into; 0 for none */
};

struct urge {
    struct habit habit;
    int64_t ready_ms;
    double rank; /* for the default order */
};

/* With no habits, it chooses among the abilities that the character has. False if a listed
 * one is passive. Close it either way. */
bool pilot_open(struct pilot *pilot, const struct habits *habits, struct error *error);
void pilot_close(struct pilot *pilot);
void pilot_act(struct pilot *pilot, struct actor *target);

/* How full its first vital pool is, from 0 to 1. */
double health_share(const struct world *world, const struct actor *actor);
