/* What the catalogue says of a zone's geometry. */
#pragma once

#include "base/buffer.h"
#include "base/point.h"

void catalog_write_point(struct buffer *out, const char *key, struct point point);

/* Each is the `show` of a shape. */
void catalog_show_zone(struct buffer *out, const void *value);
void catalog_show_region(struct buffer *out, const void *value);
void catalog_show_door(struct buffer *out, const void *value);
