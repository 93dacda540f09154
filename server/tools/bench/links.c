#include "tools/bench/links.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"
#include "tools/bench/wire.h"

enum {
    EVENTS_MAX = 256,
    READ_BYTES = 65536,
    HELD_BYTES_MAX = 4 << 20, /* of one message coming in, and of all that waits to go out */
    SPARE_DESCRIPTORS = 64,
    CAUSE_BYTES = 200,
};

bool links_start(struct links *links, uint32_t count, struct error *error) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    links->poller = epoll_create1(EPOLL_CLOEXEC);
    if (links->poller < 0)
        return refuse(error, ERROR_LIMIT_REACHED, "cannot start: %s", strerror(errno));
    if (limit.rlim_max >= count + SPARE_DESCRIPTORS && setrlimit(RLIMIT_NOFILE, &limit) == 0)
        return true;
    return refuse(error, ERROR_LIMIT_REACHED,
                  "%u connections need %u open files, and `ulimit -Hn` allows %llu", count,
                  count + SPARE_DESCRIPTORS, (unsigned long long)limit.rlim_max);
}

void links_free(struct links *links) {
    close(links->poller);
    buffer_free(&links->in);
}

void links_close(struct link *link) {
    if (link->state == LINK_CLOSED) return;
    stream_close(&link->stream);
    buffer_free(&link->unsent);
    buffer_free(&link->partial);
    buffer_free(&link->fragments);
    link->state = LINK_CLOSED;
}

static void lose(struct links *links, struct link *link, const char *cause) {
    links_close(link);
    links->on_loss(links, link, cause);
}

static void watch(const struct links *links, struct link *link, int operation) {
    link->watches_writing = link->stream.is_clogged;
    struct epoll_event event = {.events = link->watches_writing ? EPOLLIN | EPOLLOUT : EPOLLIN,
                                .data.ptr = link};
    if (epoll_ctl(links->poller, operation, link->stream.socket, &event) != 0)
        link->stream.failure = strerror(errno);
}

/* A failure is left for the next read to report, since the server may have said why. */
static void flush(const struct links *links, struct link *link) {
    for (size_t moved = 1; moved && link->unsent.length;) {
        moved = stream_write(&link->stream, buffer_span(&link->unsent));
        buffer_drop_front(&link->unsent, moved);
    }
    if (link->stream.failure && link->state == LINK_OPEN) {
        link->stream.failure = NULL;
        link->unsent.length = 0;
    }
    if (link->watches_writing != link->stream.is_clogged) watch(links, link, EPOLL_CTL_MOD);
}

void links_open(struct links *links, struct link *link, const char *path) {
    links_open_at(links, link, links->target, path);
}

void links_open_at(struct links *links, struct link *link, const struct target *target,
                   const char *path) {
    *link = (struct link){.stream = stream_open(target), .state = LINK_OPENING};
    buffer_format(&link->unsent,
                  "GET %s%s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " WIRE_KEY "\r\n\r\n",
                  target->path, path, target->authority);
    if (!link->stream.failure) watch(links, link, EPOLL_CTL_ADD);
    if (link->stream.failure) lose(links, link, link->stream.failure);
}

void links_send(struct links *links, struct link *link, uint8_t kind, struct span payload) {
    static const char mask[WIRE_MASK_BYTES] = {0x1d, 0x6b, 0x42, 0x37};
    if (link->state != LINK_OPEN) return;
    struct buffer *out = &link->unsent;
    wire_add_header(out, kind, WIRE_MASKED, payload.length);
    buffer_add(out, mask, sizeof mask);
    buffer_add(out, payload.bytes, payload.length);
    wire_toggle_mask(out->bytes + out->length - payload.length, payload.length, mask);
    if (out->length > HELD_BYTES_MAX) lose(links, link, "the server has stopped reading");
    else if (!link->watches_writing) flush(links, link);
}

static size_t take_upgrade(struct links *links, struct link *link, struct span in) {
    const char *end = memmem(in.bytes, in.length, "\r\n\r\n", 4);
    if (!end) return 0;
    const size_t length = (size_t)(end - in.bytes) + 4;
    if (memmem(in.bytes, length, WIRE_ACCEPT, strlen(WIRE_ACCEPT))) {
        link->state = LINK_OPEN;
        links->on_open(links, link);
        return length;
    }
    char cause[CAUSE_BYTES];
    snprintf(cause, sizeof cause, "the server refused a websocket: %.*s",
             (int)((const char *)memchr(in.bytes, '\r', length) - in.bytes), in.bytes);
    lose(links, link, cause);
    return length;
}

static void take_close(struct links *links, struct link *link, struct span payload) {
    const uint8_t *code = (const uint8_t *)payload.bytes;
    char cause[CAUSE_BYTES] = "the server closed the connection";
    if (payload.length >= 2)
        snprintf(cause, sizeof cause, "the server closed the connection with %d: %.*s",
                 code[0] << 8 | code[1], (int)payload.length - 2, payload.bytes + 2);
    lose(links, link, cause);
}

static void take_payload(struct links *links, struct link *link, uint8_t kind,
                         struct span payload) {
    if (kind == WIRE_PING) links_send(links, link, WIRE_PONG, payload);
    else if (kind == WIRE_CLOSE) take_close(links, link, payload);
    else if (kind == WIRE_TEXT || kind == WIRE_BINARY) links->on_message(links, link, payload);
    else if (kind != WIRE_PONG) buffer_add(&link->fragments, payload.bytes, payload.length);
    if (kind != WIRE_FINAL) return;
    struct buffer message = link->fragments; /* the listener may close the link */
    link->fragments = (struct buffer){0};
    links->on_message(links, link, buffer_span(&message));
    buffer_free(&message);
}

/* The length of the frame at the front of `in`, or 0 if part of it is still to come. */
static size_t take_frame(struct links *links, struct link *link, struct span in) {
    const uint8_t *head = (const uint8_t *)in.bytes;
    if (in.length < 2) return 0;
    if (head[1] & WIRE_MASKED || (head[0] == WIRE_PING && head[1] >= WIRE_LENGTH_FOLLOWS)) {
        lose(links, link, "the server sent something that is not a websocket frame");
        return 0;
    }
    size_t header = 2;
    if (head[1] >= WIRE_LENGTH_FOLLOWS) header += head[1] == WIRE_LONG_LENGTH_FOLLOWS ? 8 : 2;
    if (in.length < header) return 0;
    size_t length = header == 2 ? head[1] : 0;
    for (size_t i = 2; i < header; i++) length = length << 8U | head[i];
    if (in.length - header < length) return 0;
    take_payload(links, link, head[0], (struct span){in.bytes + header, length});
    return header + length;
}

static void receive(struct links *links, struct link *link) {
    struct buffer *in = &links->in;
    in->length = 0;
    buffer_add(in, link->partial.bytes, link->partial.length);
    char *room = buffer_extend(in, READ_BYTES);
    in->length -= READ_BYTES - stream_read(&link->stream, room, READ_BYTES);
    struct span rest = buffer_span(in);
    for (size_t taken = 1; taken && link->state != LINK_CLOSED;) {
        taken = (link->state == LINK_OPEN ? take_frame : take_upgrade)(links, link, rest);
        rest = (struct span){rest.bytes + taken, rest.length - taken};
    }
    if (link->state == LINK_CLOSED) return;
    link->partial.length = 0;
    buffer_add(&link->partial, rest.bytes, rest.length);
    if (rest.length + link->fragments.length > HELD_BYTES_MAX)
        lose(links, link, "the server sent a message that is too long");
    else if (link->stream.failure) lose(links, link, link->stream.failure);
}

/* epoll's own timeout is in milliseconds, which is coarse beside a reply's latency. */
static int await_events(const struct links *links, struct epoll_event *events, double deadline) {
    const int count = epoll_wait(links->poller, events, EVENTS_MAX, 0);
    const double left = count ? 0 : deadline - wall_seconds();
    if (left <= 0) return count;
    const struct timespec nap = {(time_t)left, (long)((left - (double)(time_t)left) * 1e9)};
    if (ppoll(&(struct pollfd){links->poller, POLLIN}, 1, &nap, NULL) <= 0) return 0;
    return epoll_wait(links->poller, events, EVENTS_MAX, 0);
}

bool links_poll(struct links *links, double deadline) {
    struct epoll_event events[EVENTS_MAX];
    const int count = await_events(links, events, deadline);
    for (int i = 0; i < count; i++) {
        struct link *link = events[i].data.ptr;
        if (link->state == LINK_CLOSED) continue;
        if (link->unsent.length || link->watches_writing) flush(links, link);
        /* A read could finish the TLS handshake, and leave nothing to wake the write. */
        if (link->state == LINK_OPENING && link->unsent.length && !link->stream.failure) continue;
        receive(links, link);
    }
    return count > 0;
}
