#pragma once

#include "base/buffer.h"

/* Adds the JSON Schema of a content file, with no line end after it. */
void schema_write(struct buffer *out);
