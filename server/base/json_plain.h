/* Reads the plain JSON that nearly every request is, at a fraction of the cost of jansson's parser.
 */
#pragma once

#include <jansson.h>

#include "base/buffer.h"

/* What jansson would make of `text`. NULL if it is not JSON, repeats a key, or is not plain: it has
 * an escape, an exponent, a number of over 15 digits, or deep nesting. Nothing is freed then, so
 * call it only while jansson allocates from an arena. */
json_t *read_plain_json(struct span text);
