/* The servers that redirects have named during a run. Each is looked up once. */
#pragma once

#include "base/array.h"
#include "tools/bench/stream.h"

enum { OTHER_NODES_MAX = 256 };

/* A zeroed one is empty. */
struct other_nodes {
    ARRAY(struct other_node *) list;
};

/* For a new one it blocks, as target_find does. NULL if that cannot be reached. */
const struct target *other_nodes_find(struct other_nodes *nodes, struct span url,
                                      const char *ca_file, double patience_seconds,
                                      struct error *error);
void other_nodes_free(struct other_nodes *nodes);
