#include "net/webhooks/webhooks.h"

bool webhooks_start(struct hub *hub, struct error *error) {
    (void)hub;
    (void)error;
    return true;
}
void webhooks_tick(struct hub *hub) {
    (void)hub;
}
struct buffer *webhook_begin(struct hub *hub, enum webhook_event event) {
    (void)hub;
    (void)event;
    return NULL;
}
void webhook_finish(struct hub *hub) {
    (void)hub;
}
struct webhook_counts webhooks_count(const struct hub *hub) {
    (void)hub;
    return (struct webhook_counts){0};
}
void webhooks_close(struct hub *hub) {
    (void)hub;
}
void webhooks_free(struct hub *hub) {
    (void)hub;
}
