#include "floor.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "tools/bench/wire.h"

enum { TICK_NS = 50000000, EVENTS_MAX = 1024, READ_BYTES = 4096 };
/* In place of a connection's index. */
enum { NOBODY = -1, SEVERAL = -2, LISTENER = -3, TICKER = -4 };

struct floor {
    int poller, listener, ticker;
    uint32_t group;
    ARRAY(int) sockets;
    ARRAY(int) newsmakers; /* of each group: whose request the others have yet to hear of */
    struct buffer reply, news;
};

static void watch(const struct floor *floor, int descriptor, int index) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = index};
    if (epoll_ctl(floor->poller, EPOLL_CTL_ADD, descriptor, &event) != 0)
        die("the floor cannot watch a descriptor: %s", strerror(errno));
}

static void send_whole(int socket, struct span bytes) {
    if (send(socket, bytes.bytes, bytes.length, MSG_NOSIGNAL) != (ssize_t)bytes.length)
        die("the floor could not write a whole frame");
}

static void admit(struct floor *floor) {
    const int socket = accept4(floor->listener, NULL, NULL, SOCK_NONBLOCK);
    if (socket < 0) die("the floor cannot accept: %s", strerror(errno));
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    watch(floor, socket, (int)floor->sockets.count);
    if (floor->sockets.count % floor->group == 0) array_push(&floor->newsmakers, NOBODY);
    array_push(&floor->sockets, socket);
}

static void answer(struct floor *floor, int index) {
    enum { HEADER_BYTES = 2 + WIRE_MASK_BYTES };
    const int socket = floor->sockets.at[index];
    char in[READ_BYTES];
    const ssize_t length = recv(socket, in, sizeof in, 0);
    if (length < HEADER_BYTES) die("the floor lost a connection");
    if (in[0] == 'G') {
        send_whole(socket, text_span("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                                     "Connection: Upgrade\r\n"
                                     "Sec-WebSocket-Accept: " WIRE_ACCEPT "\r\n\r\n"));
        return;
    }
    for (char *frame = in; frame < in + length;) {
        const int payload = (uint8_t)frame[1] - WIRE_MASKED;
        if (payload <= 0 || payload > in + length - frame - HEADER_BYTES)
            die("the floor read part of a request");
        wire_toggle_mask(frame + HEADER_BYTES, (size_t)payload, frame + 2);
        frame += HEADER_BYTES + payload;
        if (frame[-1] != '}') die("the floor read something other than a request");
        send_whole(socket, buffer_span(&floor->reply));
    }
    int *newsmaker = &floor->newsmakers.at[(uint32_t)index / floor->group];
    *newsmaker = *newsmaker == NOBODY ? index : SEVERAL;
}

static void tick(struct floor *floor) {
    uint64_t ticks = 0;
    if (read(floor->ticker, &ticks, sizeof ticks) < 0) return;
    for (uint32_t i = 0; i < floor->sockets.count; i++) {
        const int newsmaker = floor->newsmakers.at[i / floor->group];
        if (newsmaker != NOBODY && newsmaker != (int)i)
            send_whole(floor->sockets.at[i], buffer_span(&floor->news));
    }
    EACH (newsmaker, &floor->newsmakers) *newsmaker = NOBODY;
}

static void make_frame(struct buffer *out, struct span payload) {
    wire_add_header(out, WIRE_TEXT, 0, payload.length);
    buffer_add(out, payload.bytes, payload.length);
}

__attribute__((noreturn)) static void serve(int listener, struct span reply, struct span news,
                                            uint32_t group) {
    struct floor floor = {.poller = epoll_create1(0),
                          .listener = listener,
                          .ticker = timerfd_create(CLOCK_MONOTONIC, 0),
                          .group = group};
    make_frame(&floor.reply, reply);
    make_frame(&floor.news, news);
    watch(&floor, listener, LISTENER);
    watch(&floor, floor.ticker, TICKER);
    if (news.length)
        timerfd_settime(floor.ticker, 0, &(struct itimerspec){{0, TICK_NS}, {0, TICK_NS}}, NULL);
    for (;;) {
        struct epoll_event events[EVENTS_MAX];
        const int count = epoll_wait(floor.poller, events, EVENTS_MAX, -1);
        for (int i = 0; i < count; i++) {
            if (events[i].data.fd == LISTENER) admit(&floor);
            else if (events[i].data.fd == TICKER) tick(&floor);
            else answer(&floor, events[i].data.fd);
        }
    }
}

struct server floor_start(const struct rig *rig, struct span reply, struct span news,
                          uint32_t group) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, length) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &length) != 0)
        die("the floor cannot listen: %s", strerror(errno));
    const pid_t pid = rig_fork_server(rig);
    if (!pid) serve(listener, reply, news, group);
    close(listener);
    return (struct server){pid, ntohs(address.sin_port)};
}
