#include "load.h"

#include <errno.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/json_writer.h"
#include "base/memory.h"
#include "base/text.h"
#include "wire.h"

enum {
    SILENCE_SECONDS_MAX = 15,
    NAP_MS = 100,
    EVENTS_MAX = 256,
    READ_BYTES = 65536,
    QUOTED_BYTES_MAX = 400,
};

__attribute__((noreturn)) static void die_quoting(const char *complaint, struct span text) {
    die("%s: %.*s", complaint, text.length < QUOTED_BYTES_MAX ? (int)text.length : QUOTED_BYTES_MAX,
        text.bytes);
}

struct span span_after(struct span text, const char *part) {
    const char *found = memmem(text.bytes, text.length, part, strlen(part));
    if (!found) return (struct span){0};
    found += strlen(part);
    return (struct span){found, text.length - (size_t)(found - text.bytes)};
}

struct span frame_expect(struct frame frame, const char *part) {
    const struct span rest = span_after(frame.text, part);
    if (!rest.bytes) die_quoting(memory_format("a frame lacks %s", part), frame.text);
    return rest;
}

uint64_t span_take_number(struct span *text) {
    uint64_t number = 0;
    for (; text->length && *text->bytes >= '0' && *text->bytes <= '9'; text->length--)
        number = number * 10 + (uint64_t)(*text->bytes++ - '0');
    return number;
}

static void send_whole(const struct bot *bot, struct span bytes) {
    if (send(bot->socket, bytes.bytes, bytes.length, MSG_NOSIGNAL) != (ssize_t)bytes.length)
        die("cannot write to the server: %s", strerror(errno));
}

static void send_frame(struct load *load, const struct bot *bot, uint8_t kind,
                       struct span payload) {
    static const char mask[WIRE_MASK_BYTES] = {0x1d, 0x6b, 0x42, 0x37};
    struct buffer *out = &load->out;
    out->length = 0;
    wire_add_header(out, kind, WIRE_MASKED, payload.length);
    buffer_add(out, mask, sizeof mask);
    buffer_add(out, payload.bytes, payload.length);
    wire_toggle_mask(out->bytes + out->length - payload.length, payload.length, mask);
    send_whole(bot, buffer_span(out));
}

void load_ask(struct load *load, struct bot *bot, const char *members) {
    load->text.length = 0;
    write_object(&load->text, NULL);
    write_integer(&load->text, "id", (int64_t)++bot->asked);
    write_raw(&load->text, NULL, text_span(members));
    write_object_end(&load->text);
    send_frame(load, bot, WIRE_TEXT, buffer_span(&load->text));
    load->awaited++;
}

/* Checks the envelope, and tells whether the frame is a reply. */
static bool check_envelope(struct bot *bot, struct frame frame) {
    struct span seq = frame_expect(frame, "\"seq\":");
    if (span_take_number(&seq) != ++bot->seq) die_quoting("a frame was lost before", frame.text);
    struct span id = span_after(frame.text, "\"id\":");
    if (!id.bytes) return false;
    if (span_take_number(&id) != bot->answered + 1 || bot->answered == bot->asked)
        die_quoting("a reply came out of turn", frame.text);
    if (!span_after(frame.text, "\"ok\":true").bytes)
        die_quoting("a request was refused", frame.text);
    return true;
}

static void take_text(struct load *load, struct bot *bot, struct span text) {
    struct frame frame = {.text = text};
    frame.is_reply = load->is_floor ? bot->answered < bot->asked : check_envelope(bot, frame);
    bot->answered += frame.is_reply;
    load->awaited -= frame.is_reply;
    if (load->listener) load->listener(load, bot, frame);
}

/* The length of the frame at the front of `in`, or 0 if part of it is still to come. */
static size_t take_frame(struct load *load, struct bot *bot, struct span in) {
    const uint8_t *head = (const uint8_t *)in.bytes;
    if (in.length < 2) return 0;
    if (head[1] > WIRE_LENGTH_FOLLOWS) die("the server sent a frame that is masked or too long");
    const size_t header = head[1] == WIRE_LENGTH_FOLLOWS ? 4 : 2;
    if (in.length < header) return 0;
    const struct span payload = {in.bytes + header,
                                 header == 2 ? head[1] : (size_t)head[2] << 8 | head[3]};
    if (in.length < header + payload.length) return 0;
    if (head[0] == WIRE_TEXT) take_text(load, bot, payload);
    else if (head[0] == WIRE_PING) send_frame(load, bot, WIRE_PONG, payload);
    else if (head[0] == WIRE_CLOSE && payload.length >= 2)
        die_quoting("the server closed a connection",
                    (struct span){payload.bytes + 2, payload.length - 2});
    else die("the server sent a frame that starts with 0x%02x", head[0]);
    return header + payload.length;
}

/* Appends to load->in. */
static void receive(struct load *load, const struct bot *bot) {
    const ssize_t length = recv(bot->socket, buffer_extend(&load->in, READ_BYTES), READ_BYTES, 0);
    if (length <= 0) die("the server dropped a connection");
    load->in.length -= READ_BYTES - (size_t)length;
}

static void read_frames(struct load *load, struct bot *bot) {
    load->in.length = 0;
    buffer_add(&load->in, bot->partial.bytes, bot->partial.length);
    receive(load, bot);
    struct span rest = buffer_span(&load->in);
    for (size_t taken = 0; (taken = take_frame(load, bot, rest));)
        rest = (struct span){rest.bytes + taken, rest.length - taken};
    bot->partial.length = 0;
    buffer_add(&bot->partial, rest.bytes, rest.length);
}

void load_settle(struct load *load, frame_listener *listener, void *context) {
    load->listener = listener;
    load->context = context;
    double heard_at = wall_seconds();
    while (load->awaited) {
        struct epoll_event events[EVENTS_MAX];
        const int count = epoll_wait(load->poller, events, EVENTS_MAX, load->spins ? 0 : NAP_MS);
        for (int i = 0; i < count; i++) read_frames(load, events[i].data.ptr);
        if (count > 0) heard_at = wall_seconds();
        else if (wall_seconds() - heard_at > SILENCE_SECONDS_MAX)
            die("%" PRIu64 " frames never came", load->awaited);
    }
}

static void connect_bot(const struct load *load, struct bot *bot) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons(load->server.port),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    bot->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (bot->socket < 0 ||
        connect(bot->socket, (const struct sockaddr *)&address, sizeof address) != 0)
        die("cannot connect: %s", strerror(errno));
    setsockopt(bot->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* Closing resets, so that runs in a row do not fill the ports with TIME_WAIT. */
    setsockopt(bot->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    send_whole(bot, text_span("GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
                              "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                              "Sec-WebSocket-Key: " WIRE_KEY "\r\n\r\n"));
}

static void await_upgrade(struct load *load, struct bot *bot) {
    load->in.length = 0;
    do receive(load, bot);
    while (!span_after(buffer_span(&load->in), "\r\n\r\n").bytes);
    if (!span_after(buffer_span(&load->in), WIRE_ACCEPT).bytes)
        die_quoting("the server refused a websocket", buffer_span(&load->in));
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = bot};
    if (epoll_ctl(load->poller, EPOLL_CTL_ADD, bot->socket, &event) != 0)
        die("cannot watch a connection: %s", strerror(errno));
}

void load_open(struct load *load, struct server server, uint32_t count) {
    enum { AT_ONCE = 50 };
    *load = (struct load){.server = server,
                          .bots = memory_new(count, sizeof *load->bots),
                          .count = count,
                          .poller = epoll_create1(0)};
    for (uint32_t i = 0; i < count + AT_ONCE; i++) {
        if (i < count) connect_bot(load, &load->bots[i]);
        if (i >= AT_ONCE) await_upgrade(load, &load->bots[i - AT_ONCE]);
    }
}

void load_close(struct load *load) {
    rig_clear();
    for (uint32_t i = 0; i < load->count; i++) {
        close(load->bots[i].socket);
        buffer_free(&load->bots[i].partial);
    }
    close(load->poller);
    free(load->bots);
    buffer_free(&load->text);
    buffer_free(&load->out);
    buffer_free(&load->in);
}
