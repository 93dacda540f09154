/* Takes backups off the loop, on a schedule and on request. One is taken at a time, and serves
 * every call that came before it began. */
#pragma once

#include <uv.h>

#include "base/array.h"
#include "db/backups.h"

enum {
    BACKUPS_WAITING_MAX = 64,
    /* Until the first, where there is none; and until the next try after a failure. */
    BACKUP_RETRY_MS = 5 * 60 * 1000,
};

struct config;
struct hub;
struct admin_call;

struct archivist {
    char *folder;   /* NULL if this node takes no backups */
    int64_t due_ms; /* on the hub's clock */
    ARRAY(struct admin_call *) waiting, served;

    ARRAY(struct admin_call *) listing; /* the first is in hand */
    uv_work_t listing_work;
    struct backups listed;

    bool is_busy; /* then the rest is the other thread's */
    uv_work_t work;
    int64_t wall_ms;
    int64_t put_off_ms; /* if it was left to another node, and so has no outcome */
    bool ok;
    struct backup backup;
    struct error error;
};

/* A string to free, or NULL: with a store.url there is no default. */
char *archivist_folder(const struct config *config);
/* Refuses NULL. */
bool archivist_check_folder(const char *folder, struct error *error);

void archivist_start(struct hub *hub);
void archivist_tick(struct hub *hub);
/* The server is stopping. */
void archivist_cancel_waiting(struct hub *hub);
void archivist_free(struct archivist *archivist);

/* Writes the member `backups` into the open JSON object. */
void archivist_write_list(struct buffer *out, const struct backups *backups);
