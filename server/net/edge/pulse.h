/* A websocket's pings and deadlines. libwebsockets has its own, but keeps its timers in a sorted
 * list, where setting one costs a step for each other socket. */
#pragma once

#include <stdint.h>

struct pulse {
    enum pulse_stage {
        PULSE_HEARD,     /* `due_ms` is when to ping; in the other stages, when to drop it */
        PULSE_PING_OWED, /* the socket has no room for it */
        PULSE_PINGED,
        PULSE_CLOSING,
        PULSE_FAREWELL_SENT,
    } stage;
    int64_t due_ms;
};
