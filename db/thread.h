/* What the threads that talk to a database have in common. */
#pragma once

#include <pthread.h>

/* Signals stay with the main thread. A failure ends the process, and names `whose` thread it was.
 */
void thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument,
                  const char *whose);
/* That far from now, on CLOCK_MONOTONIC. */
struct timespec thread_deadline(int wait_ms);
