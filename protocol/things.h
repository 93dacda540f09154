/* The projectiles, volumes and drops that a viewer sees: those whose place is within its zone's
 * view radius. */
#pragma once

#include "protocol/views.h"

enum { THINGS_IN_VIEW_MAX = 1000 };

struct thing_spec {
    const char *name, *doc;
    void (*write)(struct buffer *out, const struct thing *thing);
};
extern const struct thing_spec thing_specs[THING_KIND_COUNT];

/* For both, the viewer's interest must not be stale. */
bool things_are_stale(const struct views *views, const struct viewer *viewer);
/* Adds to the state what has come, gone or changed. */
void things_write(struct views *views, struct viewer *viewer);
