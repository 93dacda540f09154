/* How far long work has come, on stderr. Work that is over within a second shows nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *what;
    uint64_t total;
    double started, due; /* in seconds */
    bool is_on_screen;
};

struct progress progress_begin(const char *what, uint64_t total);
/* From one thread. A terminal gets one line that changes; a log gets a line every five seconds. */
void progress_show(struct progress *progress, uint64_t done);
void progress_end(struct progress *progress);
