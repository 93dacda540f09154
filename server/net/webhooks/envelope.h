/* What is around each event's data: {"id": …, "type": …, "timestamp": …, "data": {…}}. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

struct label {
    char id[40], type[80];
};

/* Empties `out`, and leaves `data` open. The id is random, since a count would repeat itself after
 * a backup is restored. */
void envelope_open(struct buffer *out, const char *type, int64_t wall_ms);
const char *envelope_close(struct buffer *out);
/* Both members are empty if the body was not made here. */
struct label envelope_label(const char *body);
