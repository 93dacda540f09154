/* What a server without group commit could do at best. */
#pragma once

#include "rig.h"

/* Commits a second, each of one small row, as durable as questd's and in the same place. */
double single_commit_rate(const struct rig *rig, double warm_up_seconds, double seconds);
