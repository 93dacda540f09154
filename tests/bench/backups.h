/* What a backup does to a town that is at play. */
#pragma once

#include "measures.h"

/* 99th percentiles in ms, while backups are taken and as the floor while none is: of the loop's
 * lag, as the server reports it, and second of the wait for a reply. */
struct sample backups_delay(const struct rig *rig, double seconds);
