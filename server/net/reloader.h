/* Loads the game's folder again, off the loop, and swaps it in between two steps: all of it or
 * none. One load runs at a time, and serves every call that came before it began. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "base/array.h"

enum { WATCH_INTERVAL_MS = 200, RELOADS_WAITING_MAX = 64 };

struct hub;
struct admin_call;

struct reloader {
    bool is_busy;
    bool is_wanted; /* by a signal or the watcher, which get no answer but the log */
    ARRAY(struct admin_call *) waiting, served;

    /* For game.watch. The folder's signature must be the same twice, so that a save is over. */
    uv_work_t watch_work;
    bool is_looking;
    uint64_t signature, seen, loaded;
    int64_t look_due_ms;
};

/* It changes when a file in the folder does. */
uint64_t reloader_signature(const char *folder);
void reloader_ask(struct hub *hub);
void reloader_tick(struct hub *hub);
/* The server is stopping. */
void reloader_cancel_waiting(struct hub *hub);
