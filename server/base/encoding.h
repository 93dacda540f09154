/* Text as editors and spreadsheets save it. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

/* Turns the bytes from `start` on into UTF-8 with no byte order mark, whose lines end in \n. Bytes
 * that are not UTF-16 or UTF-32 are taken as they are. False if it is cut off, or holds a NUL. */
bool encoding_normalize(struct buffer *text, size_t start);
