/* What the server counts and times, for GET /metrics. */
#pragma once

#include "base/error.h"
#include "content/op.h"

struct hub;

void metrics_start(struct hub *hub);
/* Every TICK_MS. */
void metrics_tick(struct hub *hub);
/* Once a tick's frames are sent. */
void metrics_note_round(struct hub *hub, int64_t began_ms);
/* After each vault_pump. */
void metrics_time_commits(struct hub *hub);
/* `op` is NULL for a request that was refused before its op was known. */
void metrics_count_request(struct hub *hub, const struct op_spec *op, const struct error *failure);
void metrics_count_admin_request(struct hub *hub, const struct error *failure);
/* A frame has left its queue. */
void metrics_note_gate(struct hub *hub, int64_t waited_ms);
void metrics_count_close(struct hub *hub, unsigned code);
void metrics_count_backup(struct hub *hub, bool ok);
void metrics_count_reload(struct hub *hub, bool ok);
/* All of them, as Prometheus text. */
void metrics_write(struct hub *hub, struct buffer *out);
/* Also if it was never started. */
void metrics_free(struct hub *hub);
