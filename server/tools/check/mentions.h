/* The definitions that a piece of content can bring about, found through the content tables. A
 * reference counts unless it is known only to ask, so a new key can hide a fault but not invent
 * one.
 */
#pragma once

#include "content/reader.h"

struct mentions {
    void (*found)(struct mentions *mentions, const struct definition *definition);
};

void mentions_in_shape(struct mentions *mentions, const struct shape *shape, const void *value);
void mentions_in_script(struct mentions *mentions, const struct script *script);
/* Each id that stands in quotes in one of the game's Lua files. */
void mentions_in_lua(struct mentions *mentions, const struct load *load);
