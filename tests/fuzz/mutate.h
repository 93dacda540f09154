/* Changes to an input that leave its syntax whole. Bytes changed at random seldom do, and then get
 * no further than jansson or expat, which are not what is being tested. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/random.h"

/* Changes `length` bytes in place, to at most `room`, and returns the new length. */
typedef size_t byte_mutator(uint8_t *bytes, size_t length, size_t room);

/* Writes `input` to `out` with one line changed: as JSON if it is that, or else in one number, word
 * or quoted text. What is grafted in comes from `donor`, which may be `input`. False if there was
 * nothing to change. */
bool mutate(struct span input, struct span donor, struct random *random, byte_mutator *mutate_bytes,
            struct buffer *out);
