/* This node's zones: it claims, fills, empties and passes them on, as the allotment says. */
#pragma once

#include "content/content.h"

struct hub;

struct zoning *zoning_new(void);
void zoning_free(struct zoning *zoning);

/* Acts only if the roll, or this node's game, differs from the last time. */
void zoning_review(struct hub *hub);
/* Nothing is left for it to do, as far as the last roll shows. */
bool zoning_is_settled(const struct hub *hub);
/* The node that has it, as far as this one knows; or 0. */
uint64_t zoning_owner(const struct hub *hub, const struct zone_def *zone);
