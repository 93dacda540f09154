/* How fast `questd sim` fights. */
#pragma once

#include "measures.h"

/* Seconds of fighting for each second of one core, with each fight's set-up counted as work. */
struct sample duels_speed(const struct rig *rig, double seconds);
