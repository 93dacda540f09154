/* The machine's time, whatever the game's clock says. */
#pragma once

#include <stdint.h>
#include <time.h>

/* Since some moment before the process started. */
static inline int64_t monotonic_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Since 1970. It can go back. */
static inline int64_t wall_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
