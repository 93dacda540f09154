/* A database that has been played in for a while. */
#pragma once

#include "rig.h"

/* A million items, and as many entries in the ledger. */
enum { HOARDERS = 1000 };

/* Puts one where the next server will find it, with that many characters of 1,000 items each. A
 * server makes it, once in a run. Returns its size in MB. */
double hoard_lay_down(const struct rig *rig, uint32_t hoarders);
