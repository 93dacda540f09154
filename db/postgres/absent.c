/* A build without PostgreSQL: no session opens, so the rest is never reached. */
#include "db/postgres/session.h"

struct session *session_open(const char *url, struct link_options options, struct error *error) {
    (void)url, (void)options;
    error_set(error, ERROR_NOT_FOUND, NULL,
              "this questd was built without PostgreSQL; install libpq-dev and build it again");
    return NULL;
}

void session_close(struct session *session) {
    (void)session;
}

bool session_exchange(struct session *session, struct exchange *exchange, struct error *error) {
    (void)session, (void)exchange, (void)error;
    abort();
}

bool session_is_in_transaction(const struct session *session) {
    (void)session;
    abort();
}

int session_socket(const struct session *session) {
    (void)session;
    abort();
}

bool session_take_notice(struct session *session, int64_t *payload) {
    (void)session;
    *payload = 0;
    return false;
}
