/* Loading a generated game, each time in a new process. */
#pragma once

#include "measures.h"

/* 50,000 definitions, beside jansson parsing the same files. */
struct sample loading_beside_parsing(const struct rig *rig, double seconds);
/* 500,000 definitions, beside 50,000. */
struct sample loading_larger_time(const struct rig *rig, double seconds);
struct sample loading_larger_memory(const struct rig *rig, double seconds);
