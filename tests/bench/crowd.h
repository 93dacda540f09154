/* Monsters that wander among players who walk and watch: the rules and the frames, with no sockets.
 */
#pragma once

#include "measures.h"

/* Milliseconds of CPU for a second of game time: beside 10,000 sleeping monsters, and beside none.
 */
struct sample crowd_sleepers_cost(const struct rig *rig, double seconds);
/* The same, for ten times the actors on ten times the area, and for the usual crowd. */
struct sample crowd_wider_cost(const struct rig *rig, double seconds);
/* Frames sent while players who see each other keep walking straight on. */
struct sample crowd_steady_frames(const struct rig *rig, double seconds);

enum { CROWD_COUNTED_TICKS = 40 };

/* Plays the usual crowd for that many ticks, inside a function named counted_ticks. */
void crowd_play_counted(void);
