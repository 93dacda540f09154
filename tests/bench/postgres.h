/* A PostgreSQL cluster of the run's own: on the same disk as the other databases, with its default
 * settings, and free to use either core. */
#pragma once

#include "rig.h"

/* The URL of an empty database, to free. rig_clear ends the cluster and deletes it. */
char *postgres_start(const struct rig *rig);

/* Commits a second, each of one small row, as durable as questd's. */
double postgres_single_commit_rate(const struct rig *rig, const char *url, double warm_up_seconds,
                                   double seconds);
