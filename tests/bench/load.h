/* Websocket clients on one epoll loop. A gap in `seq`, a refusal, a reply out of turn, a closed
 * connection or a long silence ends the run. */
#pragma once

#include "base/buffer.h"
#include "rig.h"

struct bot {
    int socket;
    uint64_t seq, asked, answered;
    uint64_t character;
    uint64_t tally; /* for the listener's use */
    struct buffer partial;
};

struct frame {
    struct span text;
    bool is_reply;
};

struct load;
typedef void frame_listener(struct load *load, struct bot *bot, struct frame frame);

struct load {
    struct server server;
    bool is_floor; /* whose frames are copies, with no `seq` or `id` of their own */
    bool spins;    /* never sleeps, so that the server is not charged for waking it */
    struct bot *bots;
    uint32_t count;
    uint64_t awaited; /* replies, and whatever the listener adds and takes away */
    frame_listener *listener;
    void *context;
    int poller;
    struct buffer text, out, in;
};

void load_open(struct load *load, struct server server, uint32_t count);

/* Stops the server too. */
void load_close(struct load *load);

/* Sends a request. `members` is its JSON without the braces and the `id`. */
void load_ask(struct load *load, struct bot *bot, const char *members);

/* Reads until nothing is awaited. Each frame goes to `listener`, which may be NULL. */
void load_settle(struct load *load, frame_listener *listener, void *context);

/* What follows the first `part` in `text`, or no bytes at all. */
struct span span_after(struct span text, const char *part);

/* Ends the run unless the frame holds `part`. Returns what follows it. */
struct span frame_expect(struct frame frame, const char *part);

/* Takes the digits off the front of `text`. */
uint64_t span_take_number(struct span *text);
