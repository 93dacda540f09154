/* One connection through libpq, for link.c. A build without libpq has absent.c in its place. */
#pragma once

#include "db/postgres/link.h"

struct statement {
    const char *sql;
    bool is_script; /* then it is sent alone */
    int count;
    struct parameter *parameters;
    struct answer answer;
};

enum { SQLSTATE_BYTES = 6 };

struct exchange {
    struct statement **statements;
    uint32_t count;
    struct arena *arena; /* for the answers */
    int64_t patience_ms; /* or 0 */
    /* After these two the session is good only for closing. */
    bool is_lost, has_timed_out;
    char state[SQLSTATE_BYTES];
};

struct session *session_open(const char *url, struct link_options options, struct error *error);
void session_close(struct session *session);
bool session_exchange(struct session *session, struct exchange *exchange, struct error *error);
bool session_is_in_transaction(const struct session *session);
/* -1 once it is lost. */
int session_socket(const struct session *session);
bool session_take_notice(struct session *session, int64_t *payload);
