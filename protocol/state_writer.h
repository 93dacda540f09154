/* What the files that write paths of the state share. */
#pragma once

#include "base/json_writer.h"
#include "protocol/patch.h"

typedef void state_writer(struct buffer *out, const struct patch *patch, const char *name,
                          const struct change *change);

/* Every writer has this signature, and most need only a part of it. */
#define SHARED_WRITER(function) \
    void function(struct buffer *out, const struct patch *patch, \
                  __attribute__((unused)) const char *name, \
                  __attribute__((unused)) const struct change *change)
#define WRITER(function) static SHARED_WRITER(function)

static inline void write_absent(struct buffer *out, const struct patch *patch, const char *name) {
    if (!patch->whole) write_null(out, name);
}
