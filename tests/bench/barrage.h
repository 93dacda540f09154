/* Projectiles in flight among actors, who stand at one density whatever their number. */
#pragma once

#include <stdint.h>

struct barrage_size {
    uint32_t archers, projectiles; /* `archers` is even */
};

/* Milliseconds of CPU time for each second of game time, timed for at least `seconds`. */
double barrage_cost_ms(struct barrage_size size, double seconds);
