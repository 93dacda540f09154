/* What other actors' hooks cost an actor that has none. */
#pragma once

#include "measures.h"

/* Microseconds a cast: in a game where bystanders have hooks and, as the floor, in one without. */
struct sample bystanders_cast_cost(double seconds);
