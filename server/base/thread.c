#include "base/thread.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

int thread_try_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

void thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument,
                  const char *whose) {
    const int failure = thread_try_start(thread, run, argument);
    if (failure) {
        log_error("cannot start %s thread: %s", whose, strerror(failure));
        abort();
    }
}

struct timespec thread_deadline(int wait_ms) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const int64_t nanoseconds = time.tv_nsec + (int64_t)wait_ms * 1000000;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}
