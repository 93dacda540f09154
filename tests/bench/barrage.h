/* Projectiles in flight among actors, at one density whatever their number. */
#pragma once

#include <stdint.h>

enum { PROJECTILES_PER_ARCHER = 10 };

/* Milliseconds of CPU time for each second of game time, timed for at least `seconds`. */
double barrage_cost_ms(uint32_t archers, double seconds);
