/* Puts state, events and a reply into numbered frames, none over 60 KiB. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum { FRAME_BYTES_MAX = 60 << 10, RESULT_BYTES_MAX = 56 << 10 };

/* One connection's end of things. */
struct outlet {
    uint64_t seq;  /* of the last frame */
    bool has_more; /* the last frame said so */
    void (*send)(struct outlet *outlet, struct span frame, bool is_first_part);
};

/* Each span is JSON without its outer brackets, and may be empty. */
struct message {
    int64_t time_ms;
    bool reset;
    bool more; /* another message completes this one */
    struct span state, events, reply;
};

/* Sends nothing for a message with nothing in it. */
void frame_send(struct outlet *outlet, const struct message *message, struct buffer *scratch);
