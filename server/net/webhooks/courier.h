/* Posts to the backend from a thread of its own, so that the loop never waits for a name, a
 * handshake or an answer. It follows no redirect, and uses no proxy. */
#pragma once

#include "base/array.h"
#include "base/error.h"

enum { POST_MS_MAX = 15000, ANSWER_BYTES_MAX = 65536, CAUSE_BYTES = 320 };

/* One try. */
struct parcel {
    void *owner;
    ARRAY(char *) headers; /* whole lines, which parcel_free frees */
    const char *body;      /* lasts until the parcel is back */

    /* How it went. */
    long status;             /* 0 if there was no answer */
    bool was_sent;           /* a connection was made */
    int64_t retry_after_s;   /* 0 unless the answer gave one */
    char cause[CAUSE_BYTES]; /* unless it arrived. Of the URL it has at most the host and port. */
};

static inline bool parcel_has_arrived(const struct parcel *parcel) {
    return parcel->status >= 200 && parcel->status < 300;
}
void parcel_free(struct parcel *parcel);

/* `url` and `ca_file`, which may be NULL, outlive it. `wake` is called on the other thread when a
 * parcel is back. NULL if either setting is bad; the error never repeats the URL. */
struct courier *courier_start(const char *url, const char *ca_file, void (*wake)(void *context),
                              void *context, struct error *error);
/* The URL's scheme, host and port: all of it that may be shown. */
const char *courier_origin(const struct courier *courier);
/* The parcel is on the heap, and is the courier's until it is back. */
void courier_send(struct courier *courier, struct parcel *parcel);
/* NULL if none is back. */
struct parcel *courier_take(struct courier *courier);
/* Hangs up, and frees the parcels that have not been taken. */
void courier_stop(struct courier *courier);
