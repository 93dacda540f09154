/* How long a reload holds the loop, as a player finds it. */
#pragma once

#include "measures.h"

struct sample reloading_hold(const struct rig *rig, double seconds);
