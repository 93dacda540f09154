/* Many websocket clients on one epoll loop, at one system call for each message. */
#pragma once

#include "tools/bench/stream.h"

/* A zeroed one is closed. */
struct link {
    struct stream stream;
    enum { LINK_CLOSED, LINK_OPENING, LINK_OPEN } state;
    bool watches_writing;
    struct buffer unsent, partial, fragments;
};

/* The caller sets the target and the listeners, which are called from links_poll. */
struct links {
    const struct target *target;
    void (*on_open)(struct links *links, struct link *link);
    void (*on_message)(struct links *links, struct link *link, struct span message);
    /* The link is closed already. Also called from links_open and links_send. */
    void (*on_loss)(struct links *links, struct link *link, const char *cause);
    int poller;
    struct buffer in;
};

/* Raises the limit on open files, and refuses if that leaves no room for `count`. */
bool links_start(struct links *links, uint32_t count, struct error *error);
/* Its links must be closed. */
void links_free(struct links *links);

/* Takes what has arrived, waiting for something until `deadline` at most. False if nothing had. */
bool links_poll(struct links *links, double deadline);

/* `path` is under the target's. The link must stay where it is until it is closed. */
void links_open(struct links *links, struct link *link, const char *path);
/* The same, to another server. Not for a listener to call on the link that it was given. */
void links_open_at(struct links *links, struct link *link, const struct target *target,
                   const char *path);
/* `kind` is WIRE_TEXT or the like, and the payload is under 64 KiB. A closed link ignores it. */
void links_send(struct links *links, struct link *link, uint8_t kind, struct span payload);
void links_close(struct link *link);
