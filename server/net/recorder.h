/* Writes the realm's journal to its file, off the loop. If that fails the recording ends, and the
 * game goes on. */
#pragma once

#include <uv.h>

#include "net/realm.h"

enum { HASH_INTERVAL_MS = 10000 };

/* A zeroed one writes nothing. */
struct recorder {
    uv_loop_t *loop;
    uv_work_t work;
    int file;
    bool is_writing, has_ended;
    int failure; /* an errno */
    struct buffer writing;
    int64_t hash_due_ms;
};

/* The last boot's journal is kept beside it, with `.1` added. */
bool recorder_open(struct recorder *recorder, uv_loop_t *loop, const char *path,
                   struct error *error);
void recorder_tick(struct recorder *recorder, struct realm *realm, int64_t clock_ms);
/* Once the loop has no work left: writes the last hash and the end. */
void recorder_close(struct recorder *recorder, struct realm *realm);
