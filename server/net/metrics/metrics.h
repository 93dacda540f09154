/* What the server counts and times, for GET /metrics. */
#pragma once

#include "base/error.h"
#include "content/op.h"

struct hub;

void metrics_start(struct hub *hub);
/* Every TICK_MS. */
void metrics_tick(struct hub *hub);
/* `op` is NULL for a request that was refused before its op was known. */
void metrics_count_request(struct hub *hub, const struct op_spec *op, const struct error *failure);
/* A frame has left its queue. */
void metrics_note_gate(struct hub *hub, int64_t waited_ms);
void metrics_count_close(struct hub *hub, unsigned code);
/* Also if it was never started. */
void metrics_free(struct hub *hub);
