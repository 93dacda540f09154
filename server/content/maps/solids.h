/* From a map to the plan of a terrain. The plan points into the map, so it must not outlive it. */
#pragma once

#include "base/error.h"
#include "content/maps/map.h"
#include "content/terrain/terrain.h"

/* Makes solid every layer with that name or path, and all layers in a group with that path. A tile
 * fills its cell, or `by_shapes` blocks with its collision shapes if it has any. Each object of an
 * object layer blocks. Refuses a name that matches nothing, with the nearest that does, and a layer
 * whose tiles' shapes have over MAP_PARTS_MAX points. */
bool map_add_solid_layer(const struct map *map, const char *name, bool by_shapes,
                         struct terrain_plan *plan, struct error *error);

/* `door` is 0 for one that is always solid. A point blocks nothing. */
void map_add_solid_object(const struct map_object *object, uint32_t door,
                          struct terrain_plan *plan);
