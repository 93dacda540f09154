/* Instructions outside the kernel, counted by callgrind, which a busy machine does not change. Each
 * leaves its profile beside the scratch folder, as callgrind.cast and so on. */
#pragma once

#include "measures.h"

/* The option that makes this program play the ticks that are counted, and nothing else. */
#define INSTRUCTIONS_TICKS_OPTION "play-ticks"

/* In the whole server, with all its threads. */
struct sample instructions_of_cast(const struct rig *rig, double seconds);
struct sample instructions_of_equip(const struct rig *rig, double seconds);
/* In the rules and the frames. */
struct sample instructions_of_tick(const struct rig *rig, double seconds);
