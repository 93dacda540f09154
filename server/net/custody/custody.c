#include "net/custody/custody.h"

#include "net/admin.h"
#include "net/dispatch.h"

bool custody_start(struct hub *hub, struct error *error) {
    (void)hub;
    (void)error;
    return true;
}
void custody_review(struct hub *hub) {
    (void)hub;
}
void custody_stop(struct hub *hub) {
    (void)hub;
}
void custody_free(struct hub *hub) {
    (void)hub;
}

const struct session_op own_data_ops[] = {{.handle = NULL}};
const struct admin_op custody_ops[] = {{.start = NULL}};
