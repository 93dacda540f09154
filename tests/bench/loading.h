/* Loading a generated game, each time in a new process. */
#pragma once

#include "measures.h"

/* 50,000 definitions, beside jansson parsing the same files. */
struct sample loading_beside_parsing(const struct rig *rig, double seconds);
/* 500,000 definitions, beside 50,000: the time and, second, the peak of memory. */
struct sample loading_larger(const struct rig *rig, double seconds);

/* Writes that many thousand definitions into a copy of the benchmark's game. */
void loading_add_content(const char *folder, uint32_t thousands);
