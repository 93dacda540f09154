/* Which node should have which zone. Each node works this out from its own roll, and acts only on
 * its own part: it claims what nobody has, and passes on what it has. */
#pragma once

#include "content/content.h"
#include "db/steward.h"

/* How much a node wants a zone. */
enum appetite {
    APPETITE_NONE, /* it is draining or silent, or its game has no such zone */
    APPETITE_LAST_RESORT,
    APPETITE_ANY,
    APPETITE_NAMED,
};

struct allotment {
    const struct roll *roll;
    uint32_t zone_count;
    uint8_t *appetites; /* a row of zones for each node */
    uint64_t *owners;   /* by zone; 0 for one that is instanced, or that no node can take */
};

/* A zone goes to one of the nodes that want it most. Among those it stays where it is, unless
 * another has at least two zones fewer. One whose owner is silent stays until its lease ends. */
struct allotment allotment_make(const struct content *content, const struct roll *roll);
/* The nodes that want it most, which share its instances. Returns how many. */
uint32_t allotment_hosts(const struct allotment *allotment, const struct zone_def *zone,
                         uint64_t hosts[NODES_MAX]);
void allotment_free(struct allotment *allotment);
