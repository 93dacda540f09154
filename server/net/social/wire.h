/* Tidings as JSON, for letters and the journal. Definitions go by their ids, and times count from
 * the moment of writing, so that nodes need not agree on content or clocks. */
#pragma once

#include "base/json_reader.h"
#include "game/abroad/tidings.h"

/* Into the open object. It leaves `node` out. */
void tiding_write_members(struct buffer *out, const struct world *world,
                          const struct tiding *tiding);

/* Its texts are those of `object`. False if it is malformed, or is about something that this game
 * does not have. Release it either way. */
bool tiding_read(const struct world *world, const json_t *object, struct tiding *tiding);
void tiding_release(const struct tiding *tiding);
