/* Why the server closes a websocket. */
#pragma once

#include <stdbool.h>

enum close_code {
    CLOSE_NOT_UTF8 = 1007,
    CLOSE_LOGIN_OVERDUE = 1008,
    CLOSE_TOO_BIG = 1009,
    CLOSE_RESTARTING = 1012,
    CLOSE_TRY_LATER = 1013,
    CLOSE_ENTERED_ELSEWHERE = 4001,
    CLOSE_KICKED = 4002,
    CLOSE_TOO_OLD = 4003,
    CLOSE_REDIRECTED = 4004,
};

struct close_spec {
    unsigned code;
    const char *name, *doc;
    bool is_final; /* a client must not reconnect by itself */
};
/* Ends with a zeroed one. */
extern const struct close_spec close_specs[];
