#include "tools/balance/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 1.0
#define TERMINAL_SECONDS 0.2
#define LOG_SECONDS 5.0

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

struct progress progress_begin(const char *what, uint64_t total) {
    const double now = seconds_now();
    return (struct progress){what, total, now, now + QUIET_SECONDS};
}

void progress_show(struct progress *progress, uint64_t done) {
    const double now = seconds_now();
    if (now < progress->due || !done) return;
    const bool is_terminal = progress->is_on_screen = isatty(STDERR_FILENO);
    progress->due = now + (is_terminal ? TERMINAL_SECONDS : LOG_SECONDS);
    fprintf(stderr, "%s%" PRIu64 " of %" PRIu64 " %s, about %.0f s left%s", is_terminal ? "\r" : "",
            done, progress->total, progress->what,
            (now - progress->started) * (double)(progress->total - done) / (double)done,
            is_terminal ? "\033[K" : "\n");
}

void progress_end(struct progress *progress) {
    if (progress->is_on_screen) fputs("\r\033[K", stderr);
    progress->is_on_screen = false;
}
