/* A connection to a server, with or without TLS, that never blocks. */
#pragma once

#include <sys/socket.h>

#include "base/error.h"

enum { URL_BYTES_MAX = 512 };

struct target {
    char authority[URL_BYTES_MAX], host[URL_BYTES_MAX]; /* with its port, and without */
    char path[URL_BYTES_MAX];                           /* with no / at its end */
    bool is_secure;
    struct sockaddr_storage address;
    socklen_t address_length;
    struct ssl_ctx_st *tls;
};

/* False unless it is ws[s]://HOST[:PORT][/PATH]. */
bool target_read(struct target *target, const char *url);
/* Settles on the first of the host's addresses that accepts a connection. `ca_file` is NULL for the
 * system's certificates. */
bool target_find(struct target *target, const char *ca_file, double patience_seconds,
                 struct error *error);
void target_free(struct target *target);

struct stream {
    int socket;
    struct ssl_st *tls;
    bool is_clogged;     /* the last call waits for room to write, and not for something to read */
    const char *failure; /* static; set once it has ended */
};

/* It may fail at once. Close it in either case. */
struct stream stream_open(const struct target *target);
void stream_close(struct stream *stream);

/* Both return how many bytes moved: 0 if it must wait, or has ended. After 0, a write must be tried
 * again with at least the same bytes. The caller sees to SIGPIPE, which TLS may raise. */
size_t stream_read(struct stream *stream, char *bytes, size_t capacity);
size_t stream_write(struct stream *stream, struct span bytes);

/* Waits until it is worth trying again. False, and ended, if `deadline` comes first. */
bool stream_await(struct stream *stream, double deadline);

/* On the monotonic clock, as every deadline here is. */
double wall_seconds(void);
