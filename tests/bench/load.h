/* Websocket clients on one epoll loop. A gap in `seq`, a refusal, a reply out of turn, a closed
 * connection or a long silence ends the run. */
#pragma once

#include "rig.h"
#include "tools/bench/links.h"

struct bot {
    struct link link; /* first, so that a link leads to its bot */
    uint64_t seq, asked, answered;
    uint64_t character;
    char *session;
    bool wears_helm;
    uint64_t tally; /* for the listener's use */
};

struct frame {
    struct span text;
    bool is_reply;
};

struct load;
typedef void frame_listener(struct load *load, struct bot *bot, struct frame frame);

struct load {
    struct links links; /* first, as in a bot */
    struct server server;
    struct target target;
    /* Checks a frame, and tells whether it is a reply. It starts as the one for questd. */
    bool (*check)(struct bot *bot, struct frame frame);
    bool spins;          /* never sleeps, so that the server is not charged for waking it */
    const char *parting; /* while set, each connection is awaited to end with this in its cause */
    uint32_t parted_otherwise;
    struct bot *bots;
    uint32_t count;
    uint64_t awaited; /* replies, and whatever the listener adds and takes away */
    frame_listener *listener;
    void *context;
};

/* With no bot connected. */
void load_start(struct load *load, struct server server, uint32_t count);
/* Its opening is awaited. */
void load_connect(struct load *load, struct bot *bot, const char *path);
/* Connects every bot to `server`, whatever it was connected to before. */
void load_connect_all(struct load *load, struct server server);
/* Starts it, and connects them all. */
void load_open(struct load *load, struct server server, uint32_t count);

/* Stops the server as an operator would, and sees each bot off. The database stays. */
void load_stop_server(struct load *load);
/* Leaves the server and its database alone. */
void load_free(struct load *load);
/* Ends the server too, and deletes the database. */
void load_close(struct load *load);

/* Sends a request. `members` is a format for its JSON, without the braces and the `id`. */
__attribute__((format(printf, 3, 4))) void load_ask(struct load *load, struct bot *bot,
                                                    const char *members, ...);

/* Reads until nothing is awaited. Each frame goes to `listener`, which may be NULL. */
void load_settle(struct load *load, frame_listener *listener, void *context);

/* Answers the server's pings for that long. Any other frame ends the run. */
void load_idle(struct load *load, double seconds);

/* What follows the first `part` in `text`, or no bytes at all. */
struct span span_after(struct span text, const char *part);

/* Ends the run unless the frame holds `part`. Returns what follows it. */
struct span frame_expect(struct frame frame, const char *part);

/* Takes the digits off the front of `text`. */
uint64_t span_take_number(struct span *text);
