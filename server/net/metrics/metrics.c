#include "net/metrics/metrics.h"

void metrics_start(struct hub *hub) {
    (void)hub;
}
void metrics_tick(struct hub *hub) {
    (void)hub;
}
void metrics_count_request(struct hub *hub, const struct op_spec *op, const struct error *failure) {
    (void)hub;
    (void)op;
    (void)failure;
}
void metrics_note_gate(struct hub *hub, int64_t waited_ms) {
    (void)hub;
    (void)waited_ms;
}
void metrics_count_close(struct hub *hub, unsigned code) {
    (void)hub;
    (void)code;
}
void metrics_free(struct hub *hub) {
    (void)hub;
}
