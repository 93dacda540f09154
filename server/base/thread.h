/* Threads beside the main one. Signals stay with that. */
#pragma once

#include <pthread.h>

/* Returns 0, or an errno. */
int thread_try_start(pthread_t *thread, void *(*run)(void *argument), void *argument);
/* A failure ends the process, and names `whose` thread it was. */
void thread_start(pthread_t *thread, void *(*run)(void *argument), void *argument,
                  const char *whose);
/* That far from now, on CLOCK_MONOTONIC. */
struct timespec thread_deadline(int wait_ms);
